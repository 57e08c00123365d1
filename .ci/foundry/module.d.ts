// What the module adds to Foundry.

export {};

declare global {
  interface SettingConfig {
    "slamcup.address": string;
    "slamcup.token": string;
    "slamcup.seat": string;
    "slamcup.shown": boolean;
  }
}
