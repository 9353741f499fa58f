//! Spreadsheets, and models that go to other solvers and come back.

use crate::common::Folder;

#[test]
fn a_written_model_keeps_the_assumptions() {
    let folder = Folder::new().with_files_of("examples");
    for (assumptions, count) in [("", "4\n"), ("--with 6", "2\n"), ("--with 6 --without 3", "1\n")] {
        for format in ["dlx", "mps", "opb"] {
            let model =
                folder.run(format!("encode rota.csv --output {format} {assumptions}").trim_end(), "").ok();
            assert_eq!(folder.run("count", &model).ok(), count, "{format} {assumptions}");
        }
    }
    folder.run("encode rota.csv --output mps --with 13", "").says(2, "option 13");
}

#[test]
fn labels_stay_text() {
    let (folder, table) = (Folder::new(), "Who,A,cost\n\"<b>\"\"\u{1b}[2J\nx\",x,0.5\n");
    let line = folder.run("solve --output json", table).ok();
    assert!(line.contains(r#""cost":0.5,"#) && line.contains(r#""labels":["<b>\"\u001b[2J\nx"]"#), "{line}");
    for command in ["solve", "explain", "solve --output svg", "encode --output svg", "encode --output mps"] {
        let shown = folder.run(&format!("{command} --input table"), table).ok();
        assert!(!shown.contains('\u{1b}') && (!command.contains("svg") || !shown.contains("<b>")), "{shown}");
    }
}
