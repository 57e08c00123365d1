// The cup, mouth down on z = 0. Its rim is the hard stop; each switch hangs in a pod outside the wall.
// A round foot reaches past the pods, so that only the foot ever meets the fence.

cup_radius = mouth / 2 + rim;
cup_high = cup_depth + rim;
foot_radius = cup_radius + foot;
foot_edge = 3; // Above the plate, so that a tilted cup still lands on its rim.
pod_bearings = [60, 180, 300];
pod_inside = cup_radius + 0.2;
pod_face = pod_inside + switch_size.y + gap;
pod_outside = pod_face + 3;
pod_wide = 28;
rib_at = cup_radius + 3.2;
cap_wall = 2.4;
cap_inside = 17;
bay_radius = cup_radius - cap_wall;

// Where things lie in the cap, seen from its open side.
pico_at = [0, 20];
battery_at = [-13, -7.5];
charger_at = [27.5, 0];
tilt_at = [14, -22];
lamp_at = [0, -33];

// The wall and floor alone, so the real cup weighs more.
cup_grams = PI * (pow(cup_radius, 2) * cup_high - pow(mouth / 2, 2) * cup_depth) * density * solidity;

module at_pods() for (bearing = pod_bearings) rotate(bearing) children();

// From the switch's own frame to a pod's.
module in_pod() translate([pod_face - switch_size.y / 2, 0, switch_clicks_at - overtravel])
    rotate([180, 0, 90]) children();

module rib_outline() hull() for (y = [-3.8, 3.8]) {
    translate([rib_at, y]) circle(4.5, $fn = 16);
    translate([mouth / 2 + 1, y * 2]) square(1, center = true);
}

module cup_outline() {
    circle(cup_radius);
    at_pods() rib_outline();
}

module at_wire_tunnel() translate([rib_at, 3.8]) children();
module at_cap_screw() translate([rib_at, -3.8]) children();

module pod() hull() {
    translate([mouth / 2 - 1, -pod_wide / 2, 1]) cube([pod_outside - mouth / 2 + 1, pod_wide, 24]);
    translate([0, 0, 1]) linear_extrude(37) rib_outline();
}

module pod_hollow() {
    translate([pod_inside, -11.6, -1]) cube([pod_face - pod_inside, 23.2, 23]);
    // A channel for each nut holds it from turning, and lets it slide with the switch.
    for (y = switch_holes) translate([pod_inside - 2.7, y - 2.15, -1])
        cube([2.8, 4.3, switch_clicks_at - overtravel + switch_slot + 3.6]);
    in_pod() switch_slots(0, 8);
    translate([0, 0, 19]) at_wire_tunnel() cylinder(d = 4.4, h = cup_high, $fn = 8);
    translate([0, 0, cup_high - 12]) at_cap_screw() cylinder(d = 2.6, h = 13, $fn = 8);
}

// Its back slopes at 45 degrees, so it prints without supports.
module flared_foot() translate([0, 0, 1]) rotate_extrude()
    polygon([[0, 0], [foot_radius, 0], [foot_radius, foot_edge + 1], [0, foot_edge + 1 + foot_radius]]);

// Outside the rim the cup stops short of the plate, so that its black paint never rubs.
module relief() rotate_extrude()
    polygon([[cup_radius + 0.1, 0], [cup_radius + 0.1, 1.1], [foot_radius + 0.1, foot_edge], [foot_radius + 9, foot_edge], [foot_radius + 9, 0]]);

module cup() difference() {
    union() {
        cylinder(r = cup_radius, h = 2);
        translate([0, 0, 1]) linear_extrude(cup_high - 1) cup_outline();
        at_pods() pod();
        flared_foot();
    }
    relief();
    // The chamfer keeps dice from lodging in the corner.
    rotate_extrude() polygon([[0, -1], [mouth / 2, -1], [mouth / 2, cup_depth - 5], [mouth / 2 - 5, cup_depth], [0, cup_depth]]);
    at_pods() pod_hollow();
}

module cup_switches() at_pods() in_pod() {
    switch();
    switch_screws(head = switch_size.y / 2 + 3.3, nut = -switch_size.y / 2);
}

// Stands things on the inside of the cap's top.
module in_cap() translate([0, 0, cup_high + cap_inside]) rotate([180, 0, 0]) children();

module kerb(size) linear_extrude(3) difference() {
    square([size.x, size.y] + [1, 1] * 2 * (gap + 1.2), center = true);
    square([size.x, size.y] + [1, 1] * 2 * gap, center = true);
}

module cap_fittings() {
    translate(tilt_at) linear_extrude(tilt_size[1] - 2) difference() {
        circle(d = tilt_size[0] + 3.6, $fn = 12);
        circle(d = tilt_size[0] + 2 * gap, $fn = 12);
    }
    if (rig == "convention") {
        translate(battery_at) kerb(battery_size);
        translate(charger_at) kerb(charger_size);
        for (hole = pico_holes) translate(pico_at + hole) linear_extrude(5) difference() {
            circle(d = 4.6, $fn = 8);
            circle(d = 1.8, $fn = 6);
        }
    } else {
        // A tie round the cable bears on these posts, so a tug never reaches the solder.
        for (y = [-4.5, 4.5]) translate([bay_radius - 8, y]) block([5, 4, cap_inside - 2]);
    }
}

module cap_openings() {
    translate([each lamp_at, -5]) cylinder(d = 5 + gap, h = 6, $fn = 12);
    if (rig == "convention") {
        translate([bay_radius, 0, 0.5]) block([12, 13, 8]);    // The charger's plug.
        translate([0, -bay_radius, 9]) block([9.2, 10, 4.2]);  // The power switch.
    } else {
        translate([bay_radius, 0, cap_inside - 5]) block([10, 5, 6]);
    }
}

module cap() difference() {
    union() {
        translate([0, 0, cup_high]) {
            linear_extrude(cap_inside) difference() {
                cup_outline();
                circle(bay_radius);
            }
            translate([0, 0, cap_inside]) linear_extrude(cap_wall) cup_outline();
        }
        in_cap() cap_fittings();
    }
    in_cap() cap_openings();
    translate([0, 0, cup_high - 1]) at_pods() {
        at_wire_tunnel() translate([-4, 0, 0]) block([12.4, 4.4, 6]);
        at_cap_screw() {
            cylinder(d = 3.4, h = 6, $fn = 8);
            translate([0, 0, 5]) cylinder(d = 6.2, h = cap_inside + cap_wall, $fn = 12);
        }
    }
}

module tilt_and_lamp() in_cap() {
    translate(tilt_at) cylinder(d = tilt_size[0], h = tilt_size[1], $fn = 12);
    translate([each lamp_at, -cap_wall]) cylinder(d = 5, h = 8.6, $fn = 12);
}

module pico() in_cap() translate([each pico_at, 5]) block(pico_size);
module battery() in_cap() translate(battery_at) block(battery_size);
module charger() in_cap() translate(charger_at) block(charger_size);

// Laid under the hard stop, it is as thick as the travel that must remain after the click.
module gauge() linear_extrude(overtravel) difference() {
    circle(cup_radius - 0.5);
    circle(mouth / 2 - 6);
}
