package dev.bloomstarter.sample;

import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/**
 * The installed Chromium, headless. Naming both programs keeps Selenium from downloading
 * any.
 */
final class Browser implements AutoCloseable {

	private final ChromeDriver driver;

	Browser() {
		ChromeOptions options = new ChromeOptions().setBinary(Programs.find("chromium"))
			.addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
					"--disable-background-networking", "--disable-component-update", "--disable-sync",
					"--disable-dev-shm-usage", "--window-size=1200,900");
		// Chromium's sandbox refuses to run as root.
		if ("root".equals(System.getProperty("user.name"))) {
			options.addArguments("--no-sandbox");
		}
		this.driver = new ChromeDriver(
				new ChromeDriverService.Builder().usingDriverExecutable(Programs.find("chromedriver")).build(),
				options);
	}

	/** Opens the page in a new tab, which has nothing that an earlier test emulated. */
	Page open(Client client) {
		String old = driver.getWindowHandle();
		String fresh = driver.switchTo().newWindow(WindowType.TAB).getWindowHandle();
		driver.switchTo().window(old).close();
		driver.switchTo().window(fresh).get("http://127.0.0.1:" + client.port() + "/");
		return new Page(driver);
	}

	@Override
	public void close() {
		driver.quit();
	}

}
