options: {fontname: DejaVu Sans}
tweak: {override: {graph: {ranksep: "0.5"}}}

connectors:
  PICO:
    type: Raspberry Pi Pico W
    pins: [39, 31, 38]
    pinlabels: [VSYS, GP26, GND]
    show_pincount: false
  DIODE: {type: 1N5817, pinlabels: [banded end, plain end], show_pincount: false}
  BATTERY_DIVIDER: {type: 2 × 100 kΩ in series, pinlabels: [top, middle, bottom], show_pincount: false}
  POWER: {type: Slide switch, pinlabels: [end, middle], show_pincount: false}
  CHARGER:
    type: LiPo charger
    pinlabels: [BAT, GND]
    show_pincount: false
    notes: The protected cell<br />plugs in here.

cables:
  SUPPLY: {gauge: 26 AWG, colors: [OG, BU, BK]}
  SWITCHED: {gauge: 26 AWG, colors: [OG]}
  CELL: {gauge: 26 AWG, colors: [RD, BK]}

connections:
  - [CHARGER: 1, CELL: 1, POWER: 2]
  - [CHARGER: 2, CELL: 2, BATTERY_DIVIDER: 3]
  - [POWER: 1, SWITCHED: 1, DIODE: 2]
  - [SWITCHED: 1, BATTERY_DIVIDER: 1]
  - [DIODE: 1, SUPPLY: 1, PICO: 39]
  - [BATTERY_DIVIDER: [2, 3], SUPPLY: [2, 3], PICO: [31, 38]]
