options: {fontname: DejaVu Sans}
tweak: {override: {graph: {ranksep: "0.5"}}}

connectors:
  PI:
    type: Raspberry Pi 5 header
    pins: [1, 9, 11, 15, 17, 20, 16, 22]
    pinlabels: [3V3, GND, GPIO17, GPIO22, 3V3, GND, GPIO23, GPIO25]
    show_pincount: false
  RED_GUARD: &guard
    type: Guard board, beside the Pi
    pinlabels: [3.3 V, ground, contact, lamp]
    notes: >-
      Contact has 1 kΩ in series,<br />and 2.2 kΩ from the lead to 3.3 V.<br />The lamp has 330 Ω in series.<br />Each
      lead has an SA5.0A to ground.
    show_pincount: false
  RED_CONTACT: &contact {type: SS-01GL13-E under the plate, pinlabels: [C, "NO"], show_pincount: false}
  RED_LAMP: &lamp {type: 5 mm LED, pinlabels: [short leg, long leg], show_pincount: false}
  BLUE_GUARD: *guard
  BLUE_CONTACT: *contact
  BLUE_LAMP: *lamp

cables:
  RED_JUMPERS: &jumpers {length: 0.1, colors: [OG, BK, YE, RD]}
  RED_LEAD: &lead {gauge: 28 AWG, length: 1, colors: [BK, YE, RD]}
  BLUE_JUMPERS: *jumpers
  BLUE_LEAD: *lead

connections:
  - [PI: [1, 9, 11, 15], RED_JUMPERS: [1-4], RED_GUARD: [1-4]]
  - [RED_GUARD: [2, 3], RED_LEAD: [1, 2], RED_CONTACT: [1, 2]]
  - [RED_GUARD: [2, 4], RED_LEAD: [1, 3], RED_LAMP: [1, 2]]
  - [PI: [17, 20, 16, 22], BLUE_JUMPERS: [1-4], BLUE_GUARD: [1-4]]
  - [BLUE_GUARD: [2, 3], BLUE_LEAD: [1, 2], BLUE_CONTACT: [1, 2]]
  - [BLUE_GUARD: [2, 4], BLUE_LEAD: [1, 3], BLUE_LAMP: [1, 2]]
