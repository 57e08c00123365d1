options: {fontname: DejaVu Sans}

connectors:
  PICO:
    type: Raspberry Pi Pico W
    pins: [3, 4, 5, 6, 36]
    pinlabels: [GND, GP2, GP3, GP4, 3V3]
    show_pincount: false
  CONTACT: {type: 3 × SS-01GL13-F in parallel, pinlabels: [C, "NO"], show_pincount: false}
  TILT: {type: SW-520D, pinlabels: [either leg, other leg], show_pincount: false}
  LAMP: {type: 5 mm LED, pinlabels: [short leg, "330 Ω, then long leg"], show_pincount: false}
  PULL_UP: {type: 2.2 kΩ, pinlabels: [either leg, other leg], show_pincount: false}

cables:
  SWITCHES: {gauge: 28 AWG, colors: [BK, YE, GN, RD]}
  LEGS: {colors: [OG, YE]}

connections:
  - [PICO: [3, 4], SWITCHES: [1, 2], CONTACT: [1, 2]]
  - [PICO: [3, 5], SWITCHES: [1, 3], TILT: [1, 2]]
  - [PICO: [3, 6], SWITCHES: [1, 4], LAMP: [1, 2]]
  - [PICO: [36, 4], LEGS: [1, 2], PULL_UP: [1, 2]]
