// Open this file. `show` is a part to make, one of the pictures, "clashes", "figures" or "cardboard-figures".

include <parameters.scad>
include <bought.scad>
include <cup.scad>
include <deck.scad>
include <trigger.scad>
include <drawing.scad>
include <household.scad>

show = "seat";
assert(search([rig], ["starter", "two-seat", "convention"]) != [[]], "The rigs are starter, two-seat and convention");
starter = rig == "starter";
wireless = rig == "convention";

printed = [
    "fence", "ring", "rail", "sled", "clamp", "clamp-pad",
    each starter ? ["spring-well", "spring-seat", "switch-bracket"] : ["cup", "cap", "gauge"],
];
cut = ["plate", "top", "base", "side", "front", "back"];

// Each lies as it is printed, and none needs supports.
module to_print(name) {
    module upside_down(top) rotate([180, 0, 0]) translate([0, 0, -top]) children();
    if (name == "fence") upside_down(lift + fence_high) fence();
    if (name == "ring") upside_down(lift + fence_high) ring();
    if (name == "rail") translate([-led_radius, 0, 2 - shield_tip.y]) rail();
    if (name == "sled") translate([0, 0, -sled_z]) sled();
    if (name == "clamp") translate([0, 0, 11]) rotate([90, 0, 0]) clamp();
    if (name == "clamp-pad") clamp_pad();
    if (name == "spring-well") upside_down(top_z) translate(-spring_at) spring_well();
    if (name == "spring-seat") upside_down(top_z - well_deep + 4) translate(-spring_at) spring_seat();
    if (name == "switch-bracket") translate([0, 0, 8] - trigger_at) switch_bracket();
    if (name == "cup") upside_down(cup_high) cup();
    if (name == "cap") upside_down(cup_high + cap_inside + cap_wall) cap();
    if (name == "gauge") gauge();
}

module to_cut(name) {
    if (name == "plate") plate_outline();
    if (name == "top") top_outline();
    if (name == "base") base_outline();
    if (name == "side") side_outline();
    if (name == "front") front_outline();
    if (name == "back") back_outline();
}

// A preview shows false holes in a shape that is not rendered first.
module painted(colour, alpha = 1) color(colour, alpha) render(convexity = 8) children();

// The stretch of fence that a cup finds, having landed this far off centre on each of these bearings.
module fence_met(off_centre, bearings) for (bearing = bearings) rotate(bearing) translate([-off_centre, 0, 0])
    rotate(-18) rotate_extrude(angle = 36) difference() {
        translate([fence_radius - 1, 0]) square([fence_high + 20, fence_high]);
        funnel_section();
    }

// Each lies where it is fitted.
module piece(name) {
    if (name == "plate") painted("LightCyan", 0.45) plate();
    if (name == "fence") painted("SlateGray") fence();
    // Towards the corner of one pod, the face of the next, and a gap between two.
    if (name == "fence-reached") fence_met(play - gap, [for (turn = [15, 120, 300]) pod_bearings[0] + turn]);
    if (name == "fence-passed") fence_met(play + 1, [pod_bearings[0] + 60]);
    if (name == "ring") painted("FireBrick") ring();
    if (name == "top") painted("BurlyWood") top();
    if (name == "base") painted("BurlyWood") base();
    if (name == "front") painted("Tan") front();
    if (name == "walls") painted("Tan") walls();
    if (name == "rails") painted("DimGray") on_each_wall() rail();
    if (name == "strips") painted("Yellow") on_each_wall() strip();
    if (name == "sled") painted("DimGray") facing_back() sled();
    if (name == "pads") painted("Orange") pads();
    if (name == "camera") painted("ForestGreen") facing_back() mounted_camera();
    if (name == "sight") painted("SkyBlue", 0.3) sight();
    if (name == "clamps") painted("SlateGray") clamps();
    if (name == "spring-well") painted("SteelBlue") spring_well();
    if (name == "spring-seat") painted("Orange") spring_seat();
    if (name == "spring") painted("Silver") spring();
    if (name == "switch-bracket") painted("SteelBlue") switch_bracket();
    if (name == "plate-switch") painted("Gold") plate_switch();
    if (name == "cup") painted("FireBrick") cup();
    if (name == "cap") painted("IndianRed") cap();
    if (name == "switches") painted("Gold") cup_switches();
    if (name == "tilt-and-lamp") painted("Gold") tilt_and_lamp();
    if (name == "pico") painted("ForestGreen") pico();
    if (name == "battery") painted("Silver") battery();
    if (name == "charger") painted("RoyalBlue") charger();
}

module pieces(names) for (name = names) piece(name);

trigger = ["spring-well", "spring-seat", "spring", "switch-bracket", "plate-switch"];
in_the_cap = ["tilt-and-lamp", each wireless ? ["pico", "battery", "charger"] : []];
whole_cup = starter ? [] : ["cup", "cap", "switches", each in_the_cap];
inside = ["base", "walls", "rails", "strips", "sled", "pads", "camera", "clamps"];
seat = [each whole_cup, "ring", "fence", "top", "front", each starter ? trigger : [], each inside, "plate"];

// Pieces that could touch. The line of sight counts as one.
groups = [
    ["fence", "ring", "plate", "top"],
    ["sight", "walls", "front", "top", "base", "rails", "strips", "pads", "clamps", each starter ? ["plate", each trigger] : []],
    ["sled", "pads", "camera"], ["sled", "sight"],
    each starter ? [] : [whole_cup, ["plate", "switches"]],
];
pairs = [for (group = groups) for (i = [1:len(group) - 1]) [group[i], [for (j = [0:i - 1]) group[j]]]];
clash_pitch = 1000;

// What each piece shares with those before it, laid out along x.
module clashes() for (i = [0:len(pairs) - 1]) translate([i * clash_pitch, 0, 0]) intersection() {
    piece(pairs[i][0]);
    pieces(pairs[i][1]);
}

module raised(by) translate([0, 0, by]) children();

to_print(show);
to_cut(show);
if (show == "clashes") {
    clashes();
    translate([-clash_pitch, 0, 0]) cube(1); // OpenSCAD refuses to export nothing.
}
if (show == "seat") pieces(seat);
if (show == "open-deck") {
    pieces(inside);
    raised(70) pieces(["top", each starter ? trigger : []]);
    raised(170) piece("fence");
    raised(200) piece("ring");
    raised(120) piece("plate");
    piece("sight");
}
if (show == "open-cup") {
    piece("cup");
    raised(-24) piece("switches");
    raised(40) pieces(["cap", each in_the_cap]);
}
if (show == "open-cap") rotate([180, 0, 0]) pieces(["cap", each in_the_cap]);
if (show == "trigger") {
    pieces(trigger);
    painted("BurlyWood") intersection() {
        top();
        translate([-25, fence_radius - 15, -50]) cube([90, 48, 50]);
    }
}

if (show == "drawing") drawing();
if (show == "pad") pad_rig();
if (show == "cardboard") cardboard_deck();

if (show == "cardboard-figures") echo(cardboard_figures);
if (show == "figures") echo([
    ["rig", rig], ["printed", printed], ["cut", cut], ["pairs", pairs], ["clash_pitch", clash_pitch],
    ["camera", camera], ["cameras", [for (row = cameras) row[0]]],
    ["short_view", camera_has("short_view")], ["nearest_focus", camera_has("nearest_focus")], ["lens_depth", lens_depth],
    ["plate_thick", glazing], ["plate_side", plate_side], ["plate_index", acrylic_index],
    ["mouth", mouth], ["rim", rim], ["play", play], ["window_radius", fence_radius],
    ["pod_bearings", starter ? [] : pod_bearings], ["foot", starter ? 0 : foot],
    ["strip_edges", [strip_low, strip_high]], ["shield_tip", shield_tip],
    ["cup_grams", starter ? plain_cup_grams : cup_grams],
    ["switch_force", switch_force],
    ["overtravel", overtravel], ["switch_overtravel", switch_overtravel], ["switch_differential", switch_differential],
    ["switch_tolerance", switch_tolerance], ["switch_slot", switch_slot],
    ["plate_lift", lift], ["spring_rate", spring_rate], ["spring_y", spring_at.y], ["trigger_y", trigger_at.y],
]);
