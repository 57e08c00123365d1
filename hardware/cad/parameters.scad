// What a maker may change. Lengths are millimetres, weights grams and forces newtons.

rig = "two-seat"; // [starter, two-seat, convention]
camera = rig == "starter" ? "usb-board" : "module-3-wide"; // A name from `cameras` in bought.scad.

/* [Printer] */
gap = 0.3;            // Between parts that slide together, on each side.
density = 0.00127;    // PETG, in grams a cubic millimetre.
solidity = 0.8;       // Of a wall printed with four perimeters. An estimate.

/* [Cup] */
mouth = 80;           // The inside width, and `cup_mm` in the settings.
rim = 4;              // The wall, whose edge is the hard stop.
foot = 12;            // How far the printed cup flares beyond its rim, to guard its switches.
cup_depth = 80;
overtravel = 1;       // How far before the hard stop a switch clicks.
plain_cup_grams = 200; // The starter's ordinary cup, with its ballast.

/* [Deck] */
play = 35;            // How far off centre the fence lets a cup land.
plate_thick = 8;
film = 0.1;           // The clear film on the plate, which takes the scratches.
fence_high = 6;
ply = 9;
led_radius = 112;     // To the middle of each strip, from the deck's axis.
led_depth = 48;       // The same, down from the top of the plate.
shield = 14;          // How far the shelf under each strip reaches in.
camera_depth = 0;     // From the lens to the top of the plate. 0 takes the camera's own.
table_thick = 40;     // The most that the clamps open for.

/* [Starter's plate] */
plate_lift = 2.4;     // How far the spring raises the far edge.
spring_rate = 0.09;   // Newtons a millimetre: 0.5 wire, 9 across, 40 long. An estimate.

/* [Hidden] */
$fa = 6;
$fs = 1;
