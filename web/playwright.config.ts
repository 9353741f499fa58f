import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

function found(programs: string): string {
  return execSync(`for program in ${programs}; do command -v $program && break; done`, {
    encoding: "utf8",
  }).trim();
}

const port = Number(process.env.PORT ?? 4183);
const SMALL_PHONE = { width: 375, height: 553 };

const chromium = { executablePath: process.env.CHROMIUM ?? found("chromium"), args: ["--disable-quic"] };
const firefox = {
  executablePath: process.env.FIREFOX ?? found("firefox-esr firefox"),
  // So that it makes no connections of its own. The page is at an address that needs no lookup.
  firefoxUserPrefs: {
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "dom.push.connection.enabled": false,
    "browser.region.network.url": "",
  },
};

export default defineConfig({
  testDir: "tests",
  forbidOnly: true,
  workers: 1,
  // A browser on a busy machine can lose a race with its test. One that passes the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  webServer: { command: `./serve --host 127.0.0.1 --port ${port} --strictPort`, port },
  use: { baseURL: `http://127.0.0.1:${port}`, launchOptions: chromium },
  projects: [
    {
      name: "desk",
      // These would show nothing here that they do not show on the phone.
      grepInvert: /offline\.spec.*@phone|twice the size/,
      use: { viewport: { width: 1280, height: 800 }, colorScheme: "light" },
    },
    {
      name: "phone",
      grep: /@phone/,
      use: {
        viewport: SMALL_PHONE,
        colorScheme: "dark",
        hasTouch: true,
        isMobile: true,
        deviceScaleFactor: 2,
      },
    },
    {
      name: "firefox",
      grep: /@firefox|gestures\.spec/,
      // Here Playwright scrolls to whatever it clicks, and this test asserts that nothing scrolls.
      grepInvert: /dragged from the tray/,
      // This channel is Firefox as it is shipped, driven by WebDriver BiDi. Playwright is held at 1.64, since
      // later ones send `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 does not know.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: firefox, viewport: SMALL_PHONE },
    },
  ],
});
