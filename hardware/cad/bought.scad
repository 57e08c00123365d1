// The parts that are bought: their figures, and stand-ins to check the fit against.

function lookup_in(rows, name) =
    let (found = [for (row = rows) if (row[0] == name) row[1]])
    assert(len(found) == 1, str("Choose one of ", [for (row = rows) row[0]], ", not ", name))
    found[0];

// Holes and the board's corner are measured from the lens. A Pi module's view and nearest focus are
// Raspberry Pi's figures. The USB board's are what to ask a seller for. Heights are estimates.
pi_board = [["board", [25, 24]], ["corner", [-12.5, -9.5]], ["holes", [for (x = [-10.5, 10.5], y = [0, 12.5]) [x, y]]]];
usb_board = [["board", [38, 38]], ["corner", [-19, -19]], ["holes", [for (x = [-17, 17], y = [-17, 17]) [x, y]]]];
cameras = [
    ["module-3-wide", [["depth", 130], ["short_view", 67], ["nearest_focus", 50], ["high", 10], each pi_board]],
    ["module-2", [["depth", 188], ["short_view", 48.8], ["nearest_focus", 100], ["high", 6], each pi_board]],
    ["usb-board", [["depth", 150], ["short_view", 60], ["nearest_focus", 100], ["high", 24], each usb_board]],
];
function camera_has(figure) = lookup_in(lookup_in(cameras, camera), figure);

// Omron SS-01GL13-F in a cup and -E under a plate. The body and forces are Omron's figures. So are
// the travels, but for the plain lever; the height of this lever's bump is an estimate.
switch_size = [19.8, 6.4, 10.2];
switch_holes = [-4.75, 4.75];
switch_foot = 2.9;           // Below its holes.
switch_clicks_at = 10.7;     // Above its holes.
switch_tolerance = 0.8;
switch_overtravel = 1.2;
switch_differential = 0.8;
switch_force = rig == "starter" ? 0.08 : 0.16;
switch_slot = 1.2;           // Each way: the slots take up the tolerance.

pico_size = [51, 21, 4];
pico_holes = [for (x = [-23.5, 23.5], y = [-5.7, 5.7]) [x, y]];
battery_size = [36, 30, 6];  // A protected 500 mAh cell, with room to swell.
charger_size = [24, 19, 7.5];
tilt_size = [5.2, 12];
strip_wide = 8;
acrylic_index = 1.49;

// Stands on z = 0, centred in x and y.
module block(size) translate([-size.x / 2, -size.y / 2, 0]) cube(size);

module along_y(from, to) translate([0, to, 0]) rotate([90, 0, 0]) linear_extrude(to - from) children();

// About the middle of its holes, with the lever towards +z and pressed as far as the hard stop.
module switch() {
    translate([0, 0, -switch_foot]) block(switch_size);
    for (x = [-8.3, 0.5, 7.8]) translate([x, 0, -6.4]) block([0.5, 3.2, 3.6]);
    along_y(-1.8, 1.8) {
        polygon([[-7.5, 7], [-7, 7], [-7, 8.3], [8, 7.6], [8, 7.9], [-7.5, 8.6]]);
        translate([8.8, switch_clicks_at - overtravel - 1.3]) circle(1.3, $fn = 8);
    }
}

// Its two M2 screws, in the same frame, with their heads at y = `head` and their nuts at y = `nut`.
module switch_screws(head, nut) for (x = switch_holes) translate([x, 0, 0]) {
    way = sign(nut - head);
    along_y(min(head, head + way * 12), max(head, head + way * 12)) circle(d = 2, $fn = 8);
    along_y(min(head, head - way * 1.6), max(head, head - way * 1.6)) circle(d = 3.8, $fn = 8);
    along_y(min(nut, nut + way * 1.6), max(nut, nut + way * 1.6)) rotate(30) circle(d = 4.6, $fn = 6);
}

module switch_slots(from, to) for (x = switch_holes)
    along_y(from, to) translate([x, 0]) square([2.3, 2.3 + 2 * switch_slot], center = true);

// Stands on z = 0, with its lens on the axis.
module camera_board() {
    translate(camera_has("corner")) cube([each camera_has("board"), 1.2]);
    cylinder(d = camera == "usb-board" ? 14 : 9, h = camera_has("high"), $fn = 16);
}
