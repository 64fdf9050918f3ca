package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A headless Chromium, driven through the WebDriver protocol on loopback. It can reach no other host. */
final class Browser implements AutoCloseable {
    private static final String STARTED = "started successfully on port ";

    private final HttpClient client = HttpClient.newBuilder()
            .proxy(HttpClient.Builder.NO_PROXY)
            .version(HttpClient.Version.HTTP_1_1)
            .build();
    private final Process driver;
    private String url;

    Browser(Path scratch) throws IOException, InterruptedException {
        String chromium = program("chromium");
        ProcessBuilder builder = new ProcessBuilder(program("chromedriver"), "--port=0").redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of("XDG_CONFIG_HOME", scratch.toString(), "XDG_CACHE_HOME", scratch.toString()));
        driver = builder.start();
        try {
            BufferedReader output = driver.inputReader();
            String line = output.lines()
                    .filter(text -> text.contains(STARTED))
                    .findFirst()
                    .orElseThrow();
            url = "http://127.0.0.1:" + line.replaceAll(".*port ([0-9]+).*", "$1") + "/session";
            List<String> flags = new ArrayList<>(List.of(
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--disable-dev-shm-usage",
                    "--no-proxy-server",
                    "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--window-size=1300,1100",
                    "--user-data-dir=" + scratch.resolve("chromium")));
            if (System.getProperty("user.name").equals("root")) {
                flags.add("--no-sandbox"); // it does not start as root otherwise
            }
            Map<String, ?> wishes = Map.of(
                    "goog:chromeOptions", Map.of("binary", chromium, "args", flags),
                    "goog:loggingPrefs", Map.of("browser", "WARNING"));
            url += "/"
                    + post("", Map.of("capabilities", Map.of("alwaysMatch", wishes)))
                            .getAsJsonObject()
                            .get("sessionId")
                            .getAsString();
        } catch (IOException | RuntimeException | AssertionError e) {
            stop();
            throw e;
        }
    }

    void open(Path page) throws IOException, InterruptedException {
        post("/url", Map.of("url", page.toUri().toString()));
    }

    /** The value of a JavaScript expression, as text. */
    String evaluate(String expression) throws IOException, InterruptedException {
        return post("/execute/sync", Map.of("script", "return String(" + expression + ")", "args", List.of()))
                .getAsString();
    }

    /** What a reader sees of an element, with single spaces. */
    String text(String selector) throws IOException, InterruptedException {
        return evaluate("document.querySelector('" + selector + "').innerText")
                .replaceAll("\\s+", " ")
                .strip();
    }

    void type(String selector, String keys) throws IOException, InterruptedException {
        post(
                "/element/"
                        + find(selector)
                                .getAsJsonObject()
                                .asMap()
                                .values()
                                .iterator()
                                .next()
                                .getAsString() + "/value",
                Map.of("text", keys));
    }

    /** Moves the mouse to an offset from an element's centre. */
    void hover(String selector, int x, int y) throws IOException, InterruptedException {
        useMouse(List.of(move(selector, x, y)));
    }

    /** Presses the mouse's button at one offset from an element's centre, and lets go at another. Equal ones are a click. */
    void drag(String selector, int fromX, int toX, int y) throws IOException, InterruptedException {
        useMouse(List.of(
                move(selector, fromX, y),
                Map.of("type", "pointerDown", "button", 0),
                move(selector, toX, y),
                Map.of("type", "pointerUp", "button", 0)));
    }

    /** The console's warnings and errors since the last call, which include any refused load. */
    List<JsonElement> complaints() throws IOException, InterruptedException {
        return post("/se/log", Map.of("type", "browser")).getAsJsonArray().asList();
    }

    @Override
    public void close() throws IOException {
        try {
            client.sendAsync(
                            HttpRequest.newBuilder(URI.create(url)).DELETE().build(),
                            HttpResponse.BodyHandlers.discarding())
                    .join();
        } finally {
            stop();
        }
    }

    private Map<String, ?> move(String selector, int x, int y) throws IOException, InterruptedException {
        evaluate("document.querySelector('" + selector + "').scrollIntoView({block: 'center'})");
        return Map.of("type", "pointerMove", "origin", find(selector), "x", x, "y", y, "duration", 0);
    }

    private void useMouse(List<Map<String, ?>> actions) throws IOException, InterruptedException {
        post("/actions", Map.of("actions", List.of(Map.of("type", "pointer", "id", "mouse", "actions", actions))));
    }

    private void stop() {
        driver.descendants().forEach(ProcessHandle::destroyForcibly);
        driver.destroyForcibly().onExit().join();
        client.shutdownNow();
    }

    private JsonElement find(String selector) throws IOException, InterruptedException {
        return post("/element", Map.of("using", "css selector", "value", selector));
    }

    private JsonElement post(String path, Map<String, ?> body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .POST(HttpRequest.BodyPublishers.ofString(new Gson().toJson(body)))
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        assertEquals(200, response.statusCode(), response.body());
        return JsonParser.parseString(response.body()).getAsJsonObject().get("value");
    }

    private static String program(String name) {
        Optional<Path> found = Arrays.stream(System.getenv("PATH").split(":", -1))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst();
        String why = "there is no " + name + " on PATH; Debian has it in chromium-driver";
        assertTrue(found.isPresent() || !"true".equals(System.getenv("CI")), why);
        assumeTrue(found.isPresent(), why);
        return found.orElseThrow().toString();
    }
}
