// A section through one seat and a plan of its deck, with dimensions. The numbers are the model's own.

module stroke(from, to) hull() for (end = [from, to]) translate(end) circle(0.35, $fn = 8);

module label(words) text(words, size = 6.5, font = "DejaVu Sans", halign = "center", valign = "baseline");

// Measures from one point to another, on a line `out` to their left.
module dimension(from, to, out, name = "") color("Black") translate([each from, 5]) {
    long = norm(to - from);
    rotate(atan2(to.y - from.y, to.x - from.x)) {
        stroke([0, out], [long, out]);
        for (x = [0, long]) stroke([x, 0], [x, out + 2 * sign(out)]);
        translate([long / 2, out + 2.5]) label(str(round(long), name == "" ? "" : " ", name));
    }
}

module section(colour) color(colour) projection(cut = true) rotate([-90, 0, 0]) children();

module drawing() {
    half = box_outside / 2;
    cup_top = cup_high + cap_inside + cap_wall;
    section("BurlyWood") { top(); base(); walls(); }
    section("SkyBlue") plate();
    section("DimGray") { fence(); on_each_wall() rail(); sled(); }
    section("Gold") on_each_wall() strip();
    section("ForestGreen") mounted_camera();
    section("FireBrick") rotate(30) { cup(); cap(); }
    color("Orange") projection() rotate([-90, 0, 0]) pads();
    dimension([-half, -deck_high], [-half, 0], 14, "above the table");
    dimension([0, -lens_depth], [0, 0], 24, "to the lens");
    dimension([-half, -deck_high], [half, -deck_high], -18);
    dimension([-foot_radius, 0], [-foot_radius, cup_top], 14);
    dimension([-mouth / 2, cup_depth / 2], [mouth / 2, cup_depth / 2], 0, "mouth");
    dimension([-foot_radius, cup_top], [foot_radius, cup_top], 10, "foot");
    dimension([led_radius, -led_depth], [led_radius, 0], -34, "LEDs");
    translate([box_outside + 60, -30]) {
        color("Tan") translate([0, 0, -3]) base_outline();
        color("BurlyWood") translate([0, 0, -2]) top_outline();
        color("DimGray") projection() fence();
        color("SkyBlue") translate([0, 0, -1]) plate_outline();
        dimension([-fence_radius, 0], [fence_radius, 0], 0, "window");
        dimension([-plate_side / 2, plate_side / 2], [plate_side / 2, plate_side / 2], 40, "plate");
        dimension([-fence_side / 2, fence_side / 2], [fence_side / 2, fence_side / 2], 44, "fence");
        dimension([half, -half - ear], [half, half], -20, "with the clamps' ear");
    }
}
