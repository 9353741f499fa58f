#!/bin/sh
# Prints the Steiner triple systems on N points in DLX format. An item is a pair of points, and an option is a triple, which
# covers its three pairs.
awk -v n="${1:-13}" 'BEGIN {
  for (a = 1; a <= n; a++) for (b = a + 1; b <= n; b++) printf "%d-%d ", a, b
  print ""
  for (a = 1; a <= n; a++) for (b = a + 1; b <= n; b++) for (c = b + 1; c <= n; c++) print a "-" b, a "-" c, b "-" c
}'
