* The most pleasure that fits in a basket, with one main dish.
NAME          picnic
OBJSENSE
    MAX
ROWS
 N  pleasure
 L  kilos
 E  main
COLUMNS
    pie       pleasure             7   kilos              1.5
    pie       main                 1
    salad     pleasure             4   kilos              0.5
    salad     main                 1
    melon     pleasure           3.5   kilos                2
    cake      pleasure             5   kilos             0.75
RHS
    rhs       kilos             3.25   main                 1
BOUNDS
 BV bound     pie
 BV bound     salad
 BV bound     melon
 BV bound     cake
ENDATA
