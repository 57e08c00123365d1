options: {fontname: DejaVu Sans}

connectors:
  SUPPLY: {type: "USB plug, on a 5 V charger", pinlabels: [5 V, GND], show_pincount: false}
  BACK: &strip {type: LED strip, pinlabels: ["+", "−"], show_pincount: false}
  LEFT: *strip
  RIGHT: *strip
  FRONT: *strip

cables:
  LEAD: {gauge: 24 AWG, length: 1.5, colors: [RD, BK]}
  TO_LEFT: &link {gauge: 24 AWG, length: 0.1, colors: [RD, BK]}
  TO_RIGHT: *link
  TO_FRONT: {gauge: 24 AWG, length: 0.4, colors: [RD, BK]}

connections:
  - [SUPPLY: [1, 2], LEAD: [1, 2], BACK: [1, 2], TO_LEFT: [1, 2], LEFT: [1, 2]]
  - [BACK: [1, 2], TO_RIGHT: [1, 2], RIGHT: [1, 2], TO_FRONT: [1, 2], FRONT: [1, 2]]
