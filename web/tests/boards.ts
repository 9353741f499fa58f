// Boards of our own for the tests of Play, as the parts of their links.

/** The easy level of examples/day.json. Its one answer has 1-3 on r2c2 r1c2. */
export const EASY = "v=1&board=0AB-CDB-CD1&rules=3.10.eq.7&bones=13.55.56.66";
/** The hard level of the same. */
export const HARD =
  "v=1&board=A0000-A0BBC-ADEFC-AGEF0-HG000-0GI00&rules=eq.3.eq.0.4.eq.12.6.gt4&bones=01.03.11.16.23.26.36.44.45";
/** As tall and as wide as any board that a newspaper prints, with as many dominoes. */
export const LARGEST =
  "v=1&board=AABBCCDD-E000000F-E000000F-G000000H-G000000H-I000000J-I000000J-K0000001-K0000001-LLMMNNOO" +
  "&rules=12.eq.10.lt2.ne.gt9.9.4.5.eq.8.7.3.6.2&bones=66.44.55.00.12.56.45.13.23.33.26.34.03.24.11.01";
/** Its first hint has a what-if. */
export const EXPERT = "v=1&board=AB00-0B10-00CD-00CD-001E&rules=gt4.3.5.eq.5&bones=13.15.22.26.56";
export const SEVERAL_ANSWERS = "v=1&board=AA1-111&rules=11&bones=15.26.33";
export const DOMINOSA = "v=1&layout=61543550-62611360-60152452-12104540-35520330-44614641-63302232";
