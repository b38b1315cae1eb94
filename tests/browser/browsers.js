// Starts the system's Chromium or Firefox. Playwright turns off their updates and telemetry, and
// with no proxy and no names to look up, nothing else in them reaches the network either.
import { basename } from "node:path";
import { chromium, firefox } from "playwright-core";

/** @type {(executablePath: string) => boolean} */
export const isFirefox = (executablePath) => basename(executablePath).includes("firefox");

/**
 * @param {string} executablePath
 * @param {Record<string, boolean | number>} [preferences] for Firefox
 */
export function launch(executablePath, preferences) {
    if (!isFirefox(executablePath))
        return chromium.launch({
            executablePath,
            args: ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"],
        });
    return firefox.launch({
        executablePath,
        // WebDriver BiDi needs no patched build. Playwright 1.65 sends a command that Firefox ESR 153 lacks.
        channel: "moz-firefox",
        env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
        firefoxUserPrefs: {
            ...preferences,
            "network.proxy.type": 0,
            "network.dns.disabled": true,
            "network.trr.mode": 5,
            "network.captive-portal-service.enabled": false,
            "dom.push.connection.enabled": false,
            "services.settings.server": "data:,#remote-settings-dummy/v1",
            "toolkit.telemetry.enabled": false,
        },
    });
}
