// The deck. The top of its plate's film is z = 0, and the player stands at -y.

glazing = plate_thick + film;
// A printed cup meets the fence with its foot's edge, which is part of the way up the funnel.
fence_radius = play + (rig == "starter" ? cup_radius : foot_radius - (foot_edge - 1));
plate_side = 2 * fence_radius + (rig == "starter" ? 22 : 14);
fence_side = plate_side + 24;
fence_screws = [for (x = [-1, 1], y = [-1, 1]) [x * (plate_side / 2 + 6), y * 60]];
ring_radii = [for (out = [1, 8]) fence_radius + fence_high + out];
lift = rig == "starter" ? plate_lift : 0;

lens_depth = camera_depth > 0 ? camera_depth : camera_has("depth");
sled_side = 70;
sled_thick = 8;
post_high = 5;
foam = [20, 20, 10];
sled_z = -lens_depth - camera_has("high") - post_high - sled_thick;

box_inside = 2 * (led_radius + 8);
box_outside = box_inside + 2 * ply;
top_z = -glazing - ply;
floor_z = sled_z - foam.z;
side_high = top_z - floor_z;
deck_high = ply - floor_z; // From the table to the plate.
ear = 30;

// A strip faces the middle of the plate. These are its edges, as [radius, z].
strip_across = [led_depth, led_radius] / norm([led_depth, led_radius]) * strip_wide / 2;
strip_low = [led_radius, -led_depth] - strip_across;
strip_high = [led_radius, -led_depth] + strip_across;
shield_tip = [strip_low.x - shield, strip_low.y - 1];
rail_long = 2 * shield_tip.x - 10;
rail_screw_z = strip_high.y + 8;

module holes(points, d) for (point = points) translate(point) circle(d = d, $fn = 12);

module plate_outline() square(plate_side, center = true);
module plate() translate([0, 0, -glazing]) linear_extrude(glazing) plate_outline();

module funnel_section()
    polygon([[0, -1], [fence_radius, -1], [fence_radius, 1], [fence_radius + fence_high, fence_high + 1], [0, fence_high + 1]]);

// It holds the plate, and its funnel turns a near miss into a landing.
module fence() difference() {
    translate([0, 0, -glazing]) linear_extrude(glazing + lift + fence_high) difference() {
        offset(6, $fn = 16) square(fence_side - 12, center = true);
        holes(fence_screws, 4.5);
    }
    translate([0, 0, -glazing - 1]) block([plate_side + 1, plate_side + 1, glazing + 1 + lift]);
    translate([0, 0, lift]) rotate_extrude() {
        funnel_section();
        translate([ring_radii[0] - gap, fence_high - 1.2]) square([ring_radii[1] - ring_radii[0] + 2 * gap, 2]);
    }
    translate([0, 0, lift + fence_high - 4]) linear_extrude(5) holes(fence_screws, 8.4);
}

module ring() translate([0, 0, lift + fence_high - 1.2]) linear_extrude(1.2) difference() {
    circle(ring_radii[1]);
    circle(ring_radii[0]);
}

// The top and base are screwed to three sides, so that the front comes off alone.
edge = (box_outside - ply) / 2;
side_screws = [for (along = [-80, 0, 80]) each [[-edge, along], [edge, along], [along, edge]]];

module top_outline() difference() {
    square(box_outside, center = true);
    circle(fence_radius);
    holes(fence_screws, 4.5);
    holes(side_screws, 3.5);
    if (rig == "starter") trigger_notches();
}

module base_outline() difference() {
    translate([-box_outside / 2, -box_outside / 2 - ear]) square([box_outside, box_outside + ear]);
    holes(side_screws, 3.5);
}

module wall_outline(wide) difference() {
    translate([-wide / 2, 0]) square([wide, side_high]);
    holes([for (x = [-60, 60]) [x, rail_screw_z - floor_z]], 2);
}

module side_outline() wall_outline(box_inside);

module front_outline() difference() {
    wall_outline(box_outside);
    holes([for (x = [-edge, edge], y = [25, side_high - 25]) [x, y]], 3.5);
}

module back_outline() difference() {
    front_outline();
    square([24, 20], center = true); // For the cables.
}

module top() translate([0, 0, top_z]) linear_extrude(ply) top_outline();
module base() translate([0, 0, floor_z - ply]) linear_extrude(ply) base_outline();
module as_wall(bearing) rotate(bearing) translate([0, 0, floor_z]) along_y(box_inside / 2, box_outside / 2) children();
module front() as_wall(180) front_outline();
module walls() {
    as_wall(0) back_outline();
    for (bearing = [90, 270]) as_wall(bearing) side_outline();
}

module on_each_wall() for (bearing = [0:90:270]) rotate(bearing) children();

// Holds a strip against the wall at +x. Its shelf hides the LEDs from the lens.
module rail() difference() {
    wall = box_inside / 2;
    along_y(-rail_long / 2, rail_long / 2) polygon([
        shield_tip, [strip_low.x, shield_tip.y], strip_low, strip_high, [wall - 3, strip_high.y + 2],
        [wall - 3, rail_screw_z + 5], [wall, rail_screw_z + 5], [wall, shield_tip.y - 2], shield_tip - [0, 2],
    ]);
    for (y = [-60, 60]) translate([wall - 4, y, rail_screw_z]) rotate([0, 90, 0]) cylinder(d = 3.4, h = 5, $fn = 8);
}

module strip() along_y(5 - rail_long / 2, rail_long / 2 - 5) {
    forward = [-strip_across.y, strip_across.x] * 0.3;
    polygon([strip_low + forward / 20, strip_high + forward / 20, strip_high + forward, strip_low + forward]);
}

// The camera touches the box only through four pads of foam. Four M12 nuts weigh it down.
sled_corners = [for (x = [-1, 1], y = [-1, 1]) [x, y] * (sled_side - foam.x) / 2];
ballast = [for (corner = sled_corners) corner * 1.3];

module sled() translate([0, 0, sled_z]) difference() {
    union() {
        linear_extrude(sled_thick) offset(10, $fn = 16) square(sled_side, center = true);
        linear_extrude(sled_thick + post_high) holes(camera_has("holes"), 4.6);
    }
    translate([0, 0, sled_thick - 2]) linear_extrude(post_high + 3) holes(camera_has("holes"), 1.8);
    for (at = ballast) translate([each at, 2]) cylinder(d = (19 + 2 * gap) / cos(30), h = sled_thick, $fn = 6);
}

module pads() for (corner = sled_corners) translate([each corner, floor_z]) block(foam);

// A Pi module's ribbon leaves towards the back.
module mounted_camera() translate([0, 0, sled_z + sled_thick + post_high]) camera_board();
module facing_back() rotate(180) children();

// All that the camera must see past, up to the underside of the plate.
module sight() translate([0, 0, 1 - lens_depth])
    cylinder(r1 = 0, r2 = fence_radius * (1 - glazing / lens_depth), h = lens_depth - glazing - 1, $fn = 24);

// Grips the base's ear and the table, with an M8 bolt through a trapped nut. Its upper jaw is on z = 0.
clamp_open = ply + table_thick + 10;
module clamp() difference() {
    along_y(-11, 11) difference() {
        translate([-18, -clamp_open - 18]) offset(4, $fn = 12) offset(-4) square([ear + 16, clamp_open + 32]);
        translate([0, -clamp_open]) square([ear, clamp_open]);
    }
    translate([16, 0, -clamp_open - 19]) cylinder(d = 8.6, h = 20, $fn = 12);
    translate([16, 0, -clamp_open - 7]) cylinder(d = (13 + 2 * gap) / cos(30), h = 8, $fn = 6);
}

module clamp_pad() difference() {
    cylinder(d = 24, h = 8, $fn = 24);
    translate([0, 0, 4]) cylinder(d = 8.2, h = 5, $fn = 12);
}

module clamps() for (x = [-80, 80]) translate([x, -box_outside / 2 - ear, floor_z]) rotate(90) clamp();
