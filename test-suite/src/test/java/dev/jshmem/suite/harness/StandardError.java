package dev.jshmem.suite.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Captures what embedded jobs print during a test. */
public final class StandardError implements BeforeEachCallback, AfterEachCallback {
    private final PrintStream real = System.err;
    private final ByteArrayOutputStream captured = new ByteArrayOutputStream();

    @Override
    public void beforeEach(ExtensionContext context) {
        System.setErr(new PrintStream(captured, true, UTF_8));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        System.setErr(real);
    }

    /** The same without the checker's note that this JVM has no agent, which every checked job prints. */
    public String findings() {
        return text().replaceAll("check: note: this JVM has no agent.*\n", "");
    }

    public String text() {
        return captured.toString(UTF_8);
    }
}
