// The starter's switch. The plate pivots on its near edge, and a spring holds its far edge up against
// the fence. A cup presses it flat on the deck's top, which is the hard stop.

spring_at = [0, fence_radius + 5.5];
spring_wide = 9;
trigger_at = [42, fence_radius + 3, -glazing - switch_clicks_at + overtravel];
well_deep = 14;
well_screws = [for (x = [-13, 13]) spring_at + [x, 3]];
bracket_screws = [for (x = [-8, 8]) [trigger_at.x + x, trigger_at.y + 19]];

module trigger_notches() {
    translate(spring_at - [0, 3]) square([spring_wide + 1.5, spring_wide + 7.5], center = true);
    // Open towards the window, to let a screwdriver in.
    translate([trigger_at.x - 14, trigger_at.y - 30]) square([28, 41]);
    holes([each well_screws, each bracket_screws], 2);
    holes([[0, fence_side / 2 + 9]], 5); // For the lamp, which an ordinary cup lacks.
}

// An M4 screw cuts its own thread in the floor, and pushes the seat up to set the spring.
module spring_well() difference() {
    union() {
        translate([each spring_at, top_z - well_deep - 6]) cylinder(d = spring_wide + 5, h = well_deep + 6, $fn = 16);
        translate([0, 0, top_z - 3]) linear_extrude(3) hull() holes([spring_at, each well_screws], 9);
    }
    translate([each spring_at, top_z - well_deep]) cylinder(d = spring_wide + 1, h = well_deep + 1, $fn = 16);
    translate([each spring_at, top_z - well_deep - 7]) cylinder(d = 3.5, h = 8, $fn = 8);
    translate([0, 0, top_z - 4]) linear_extrude(5) holes(well_screws, 3.4);
}

module spring_seat() translate([each spring_at, top_z - well_deep + 2])
    cylinder(d = spring_wide + 1 - 2 * gap, h = 2, $fn = 16);

module spring() translate([each spring_at, top_z - well_deep + 4])
    cylinder(d = spring_wide, h = well_deep + ply - 4, $fn = 16);

module switch_bracket() difference() {
    back = switch_size.y / 2;
    under = top_z - trigger_at.z;
    translate(trigger_at) rotate(90) along_y(-13, 13) polygon([
        [back, 5.5], [back + 3, 5.5], [back + 3, -5], [12, -5], [12, under], [25, under], [25, -8], [back, -8],
    ]);
    translate(trigger_at) switch_slots(0, back + 4);
    translate([0, 0, trigger_at.z - 9]) linear_extrude(20) holes(bracket_screws, 3.4);
}

module plate_switch() translate(trigger_at) {
    switch();
    switch_screws(head = -switch_size.y / 2 - 0.3, nut = switch_size.y / 2 + 3.3);
}
