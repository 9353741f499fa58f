# Prints a DLX file: the digits 1 to 9 in a 3×3 grid with given sums.
cells='r1c1 r1c2 r1c3 r2c1 r2c2 r2c3 r3c1 r3c2 r3c3'
digits='1 2 3 4 5 6 7 8 9'
echo "$cells $digits | | 6|row1 15|row2 24|row3 12|col1 15|col2 18|col3 15|diagonal"
for r in 1 2 3; do
  for c in 1 2 3; do
    for d in $digits; do
      [ $r$c = 11 ] && [ $d != 1 ] && continue
      [ $r = $c ] && diagonal=diagonal:$d || diagonal=
      echo r${r}c$c $d row$r:$d col$c:$d $diagonal
    done
  done
done
