// The two rigs that need no printer: the pad, and the cardboard deck. These are pictures, not parts.

webcam_size = [90, 28, 30];
webcam_short_view = 43; // From top to bottom, for the usual 78 degrees across the diagonal of a wide picture.

// Its lens is at the origin, and looks up.
module webcam() {
    color("DimGray") translate([0, 0, -webcam_size.z - 2]) block(webcam_size);
    color("RoyalBlue") translate([0, 0, -2]) cylinder(d = 18, h = 2);
}

module webcam_sight(far) color("SkyBlue", 0.25) cylinder(r1 = 0, r2 = far * tan(webcam_short_view / 2), h = far);

module kitchen_cup() painted("FireBrick") difference() {
    cylinder(r1 = cup_radius, r2 = cup_radius - 6, h = cup_high);
    translate([0, 0, -1]) cylinder(r1 = mouth / 2, r2 = mouth / 2 - 6, h = cup_depth);
}

module two_dice() for (die = [[[-14, 6], 20, "DarkRed"], [[15, -8], 65, "RoyalBlue"]])
    color(die[2]) translate(die[0]) rotate(die[1]) block([16, 16, 16]);

// Says what a thing is, on a line from it. `turn` is that of the picture, so that the words face the eye.
module callout(words, at, out, turn) color("Black") translate(at) rotate(turn) translate([0, 0, 400]) {
    stroke([0, 0], out);
    translate(out + [3 * sign(out.x), -3]) text(words, size = 9, font = "DejaVu Sans", halign = out.x < 0 ? "right" : "left");
}

// The board hinges on its near edge. Its far edge rests on foam, over the button and two stops.
module pad_rig() {
    turn = [76, 0, 112];
    high = 32;
    color("SeaGreen") translate([0, -120, 0]) block([200, 50, high]);
    color("Gold") translate([0, -125, high]) block([150, 36, 6.6]);
    color("DimGray") translate([0, 100, 0]) cylinder(d = 60, h = high - 8);
    color("Red") translate([0, 100, 0]) cylinder(d = 40, h = high + 2);
    for (side = [-1, 1]) {
        color("SaddleBrown") translate([side * 80, 105, 0]) block([30, 30, high]);
        color("Orange") translate([side * 80, 55, 0]) block([30, 30, high + 3]);
    }
    translate([0, 0, high + 6]) two_dice();
    translate([0, -30, high + 62]) rotate([12, 0, 0]) kitchen_cup();
    color("Silver") {
        translate([0, 190, 0]) cylinder(d = 70, h = 8);
        translate([0, 190, 0]) cylinder(d = 8, h = 290);
        translate([0, 0, 290]) along_y(0, 194) circle(d = 8);
    }
    translate([0, 0, 256]) rotate([180, 0, 0]) webcam();
    color("BurlyWood", 0.7) translate([0, 0, high + 0.1]) block([200, 250, 6]);
    callout("webcam", [45, 0, 270], [-60, 20], turn);
    callout("tape hinge", [70, -125, high + 6], [-25, 50], turn);
    callout("book", [100, -125, 12], [-25, -30], turn);
    callout("foam", [95, 55, 10], [-30, -36], turn);
    callout("stop", [95, 105, 10], [20, -36], turn);
    callout("button", [10, 100, high], [20, 60], turn);
}

box_side = 300;
box_high = 280;
sheet_thick = 5;
box_window = 82;          // A radius.
box_lens_depth = 235;
box_lamp = [130, -70];    // From the middle, and from the top of the sheet.
box_shade = [90, -88];    // The edge of the card under the lamp.

cardboard_figures = [
    ["short_view", webcam_short_view], ["nearest_focus", 200], ["lens_depth", box_lens_depth],
    ["plate_thick", sheet_thick], ["plate_index", acrylic_index],
    ["mouth", mouth], ["rim", rim], ["play", play], ["window_radius", box_window], ["pod_bearings", []], ["foot", 0],
    ["strip_edges", [box_lamp - [10, 10], box_lamp + [10, 10]]], ["shield_tip", box_shade],
];

// The top of the sheet is z = 0. The two near walls are left out.
module cardboard_deck() {
    turn = [70, 0, 24];
    half = box_side / 2;
    floor = -box_high - sheet_thick;
    for (bearing = [0, 90]) color("Tan") rotate(bearing) translate([0, half - 2, floor]) block([box_side, 4, box_high]);
    painted("BurlyWood") translate([0, 0, -sheet_thick - 4]) linear_extrude(4) difference() {
        square(box_side, center = true);
        circle(box_window);
    }
    color("Gold") translate([-box_lamp.x, 0, box_lamp.y]) along_y(-75, 75) circle(10);
    color("DimGray") translate([-(half + box_shade.x) / 2, 0, box_shade.y - 2]) block([half - box_shade.x, 200, 2]);
    color("Orange") translate([0, 0, floor]) block([130, 90, -floor - box_lens_depth - webcam_size.z - 2]);
    translate([0, 0, -box_lens_depth]) webcam();
    two_dice();
    translate([0, 0, 45]) kitchen_cup();
    translate([0, 0, -box_lens_depth]) webcam_sight(box_lens_depth - sheet_thick - 1);
    color("LightCyan", 0.45) translate([0, 0, 0.5 - sheet_thick]) block([box_side + 1, box_side + 1, sheet_thick - 1]);
    callout("acrylic", [-half, -half, 0], [-20, 40], turn);
    callout("lamp", [-box_lamp.x, -70, box_lamp.y], [-70, 0], turn);
    callout("card shade", [-120, -100, box_shade.y], [-62, -24], turn);
    callout("webcam", [40, -14, -box_lens_depth - 15], [70, -20], turn);
    callout("folded cloth", [40, -45, floor + 6], [40, -24], turn);
}
