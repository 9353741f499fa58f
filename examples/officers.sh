#!/bin/sh
# Prints two orthogonal Latin squares of order N in DLX format. An option gives the cell in row r and column c the symbol a in
# the first square and b in the second. Each pair of those four, such as a row with a symbol, must occur exactly once.
awk -v n="${1:-6}" 'BEGIN {
  for (i = 1; i <= n; i++) for (j = 1; j <= n; j++) printf "r%dc%d r%da%d r%db%d c%da%d c%db%d a%db%d ", i, j, i, j, i, j, i, j, i, j, i, j
  print ""
  for (r = 1; r <= n; r++) for (c = 1; c <= n; c++) for (a = 1; a <= n; a++) for (b = 1; b <= n; b++)
    print "r" r "c" c, "r" r "a" a, "r" r "b" b, "c" c "a" a, "c" c "b" b, "a" a "b" b
}'
