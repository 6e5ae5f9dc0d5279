package dev.bloomstarter.sample;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.Rectangle;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** The sample's page, as a user reads and works it. */
record Page(ChromeDriver driver) {

	static final String FILL = "Add 100,000 addresses";

	static void eventually(ThrowingRunnable assertion) {
		await().atMost(Duration.ofSeconds(20))
			.pollDelay(Duration.ZERO)
			.ignoreException(NoSuchElementException.class)
			.untilAsserted(assertion);
	}

	void type(String id, String text) {
		WebElement input = driver.findElement(By.id(id));
		input.clear();
		input.sendKeys(text);
	}

	void click(String label) {
		button(label).click();
	}

	String submit(String label) {
		click(label);
		return answer(label);
	}

	/** Waits for the form with this button to finish, and returns what it says. */
	String answer(String label) {
		WebElement output = button(label).findElement(By.xpath("ancestor::form//output"));
		eventually(() -> assertThat(output.getText()).isNotEqualTo("Working…"));
		return output.getText();
	}

	/** Double-clicks so slowly that the first click has its answer before the second. */
	String doubleClick(String label) {
		for (int clickCount = 1; clickCount <= 2; clickCount++) {
			Rectangle box = button(label).getRect();
			for (String type : List.of("mousePressed", "mouseReleased")) {
				driver.executeCdpCommand("Input.dispatchMouseEvent", Map.of("type", type, "button", "left",
						"clickCount", clickCount, "x", box.x + box.width / 2, "y", box.y + box.height / 2));
			}
			answer(label);
		}
		return answer(label);
	}

	/** Holds Enter down, on whatever has the focus, until after the answer. */
	String holdEnter(String label) {
		for (boolean repeat : List.of(false, true)) {
			driver.executeCdpCommand("Input.dispatchKeyEvent", Map.of("type", "keyDown", "key", "Enter", "text", "\r",
					"windowsVirtualKeyCode", 13, "autoRepeat", repeat));
			answer(label);
		}
		return answer(label);
	}

	/** Runs the page's timers ahead, after which they stand still. */
	void skipAhead(Duration time) {
		driver.executeCdpCommand("Emulation.setVirtualTimePolicy",
				Map.of("policy", "advance", "budget", time.toMillis()));
	}

	void resize(int width, int textPercent) {
		driver.executeCdpCommand("Emulation.setDeviceMetricsOverride",
				Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
		driver.executeCdpCommand("Page.setFontSizes", Map.of("fontSizes", Map.of("standard", 16 * textPercent / 100)));
	}

	String banner() {
		return driver.findElement(By.id("connection")).getText();
	}

	/** Returns the text of a filter's card, on one line. */
	String card(String filter) {
		return article(filter).getText().replaceAll("\\s+", " ");
	}

	WebElement badge(String filter) {
		return article(filter).findElement(By.className("badge"));
	}

	/**
	 * Returns the words of headings, buttons, figures and links that are split between
	 * lines.
	 */
	List<?> brokenWords() {
		return (List<?>) driver.executeScript("""
				const broken = [];
				const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
				while (texts.nextNode()) {
					const text = texts.currentNode;
					if (!text.parentElement.closest('h1, h2, button, dl, footer')) continue;
					for (const word of text.data.matchAll(/[\\w.,%]+/g)) {
						const range = new Range();
						range.setStart(text, word.index);
						range.setEnd(text, word.index + word[0].length);
						if (range.getClientRects().length > 1) broken.push(word[0]);
					}
				}
				return broken;""");
	}

	/** Returns the text of the boxes, the page among them, whose content sticks out. */
	List<?> overflowingBoxes() {
		return (List<?>) driver.executeScript("""
				return [...document.querySelectorAll('html, form, article')]
					.filter((box) => box.scrollWidth > box.clientWidth)
					.map((box) => box.innerText);""");
	}

	WebElement button(String label) {
		return driver.findElement(By.xpath("//button[.='" + label + "']"));
	}

	WebElement article(String filter) {
		return driver.findElement(By.xpath("//article[.//*[@data-field='name']='" + filter + "']"));
	}

}
