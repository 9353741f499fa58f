# Prints a DLX file: two nurses on each of 3 shifts for 14 days, and no nurse on more than so many shifts.
# Usage: rota.sh NURSES MOST
nurses=$(seq "$1") days=$(seq 14) shifts='early late night'
for d in $days; do for s in $shifts; do printf '2|shift%s.%s ' "$d" "$s"; done; done
for n in $nurses; do printf '0:%s|load%s ' "$2" "$n"; done
printf '|'
for n in $nurses; do for d in $days; do printf ' day%s.%s' "$d" "$n"; done; done
echo
for n in $nurses; do for d in $days; do for s in $shifts; do
  echo "shift$d.$s load$n day$d.$n"
done; done; done
