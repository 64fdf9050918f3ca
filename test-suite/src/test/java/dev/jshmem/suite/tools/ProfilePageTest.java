package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Shmem;
import dev.jshmem.SymmetricLongs;
import dev.jshmem.oshrun.testing.Launch;
import dev.jshmem.suite.harness.StandardError;
import dev.jshmem.tool.Blocking;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tool.Traffic;
import dev.jshmem.tools.profile.ProfileTool;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.SourceFileAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The profile's page, in a real browser. */
@Timeout(240)
class ProfilePageTest {
    private static final String MARKUP = "</script><img src=x onerror=document.title=1>\"'&amp;\\/*SCRIPT*/<!--";
    private static final String ARROW_RIGHT = "\uE014";
    private static final String ARROW_DOWN = "\uE015";

    private static Browser browser;

    @RegisterExtension
    final StandardError err = new StandardError();

    @TempDir
    Path directory;

    @BeforeAll
    static void start(@TempDir Path scratch) throws Exception {
        browser = new Browser(scratch);
    }

    @AfterAll
    static void stop() throws IOException {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void thePageIsWhole() throws Exception {
        assertEquals(List.of(), browser.complaints());
        assertFalse(browser.text("body").matches(".*(NaN|undefined|Infinity).*"), browser.text("body"));
        assertEquals("0", browser.evaluate("document.querySelectorAll('img, [src], [href]').length"));
        assertEquals("true", browser.evaluate("document.documentElement.scrollWidth <= innerWidth"));
    }

    /** PE p puts p + 1 KiB to its right, and gets one word from its left. */
    static final class Ring {
        private Ring() {}

        public static void main(String[] args) {
            Shmem.run(Ring::run);
        }

        static void run(Shmem shmem) {
            int me = shmem.myPe();
            int n = shmem.nPes();
            SymmetricLongs data = shmem.allocateLongs(128L * n + 1);
            data.put(1, new long[128 * (me + 1)], (me + 1) % n);
            data.get(0, (me + n - 1) % n);
            shmem.barrierAll();
        }
    }

    @Test
    void twoProcesses() throws Exception {
        Launch.Result result = Launch.job(2, Ring.class, MARKUP)
                .option("--profile=run.html")
                .directory(directory)
                .run();
        assertEquals(0, result.status(), result.err());
        assertTrue(result.err().contains("2 operations, 3.0 KiB"), result.err());
        Files.delete(directory.resolve("run.json")); // the page needs nothing beside it
        browser.open(directory.resolve("run.html"));
        assertEquals(Ring.class.getName() + " " + MARKUP, browser.text("#program"));
        assertEquals("Busiest is PE 1 → PE 0: 1 put, 2 KiB; 1 get, 8 B", browser.text("#cell"));
        assertEquals("8 B to under 16 B 2 1 KiB to under 2 KiB 1 2 KiB to under 4 KiB 1", browser.text("#sizes tbody"));
        assertEquals("direct 4 3.02 KiB 100%", browser.text("#protocols tbody"));
        assertEquals("4", browser.evaluate("document.querySelectorAll('.columns > div').length"));
        assertTrue(browser.text("#imbalance").startsWith("In 3 barriers compared"), browser.text("#imbalance"));
        browser.hover("#matrix", 120, -100);
        assertEquals("PE 0 → PE 1: 1 put, 1 KiB; 1 get, 8 B", browser.text("#cell"));
        browser.type("#kind", "get");
        assertEquals("8 B", browser.text("#most"));
    }

    @Test
    void sixtyFourPes() throws Exception {
        Profile.of(directory, 64, Map.of(), Ring::run);
        browser.open(directory.resolve("jshmem-profile.html"));
        assertEquals("64", browser.evaluate("document.querySelectorAll('#pes tbody tr').length"));
        assertEquals("64 KiB", browser.text("#most"));
        assertEquals(colourOf(5, 40), colourOf(40, 5));
        assertEquals(
                3,
                Set.copyOf(List.of(colourOf(5, 40), colourOf(5, 6), colourOf(60, 61)))
                        .size());
        browser.type("#matrix", ARROW_DOWN.repeat(3) + ARROW_RIGHT.repeat(3));
        assertEquals("PE 2 → PE 3: 1 put, 3 KiB", browser.text("#cell"));
        String linear = colourOf(5, 6);
        browser.type("#scale", "log");
        assertNotEquals(linear, colourOf(5, 6));
        browser.hover("#waiting > div:nth-child(41)", 0, 0);
        assertTrue(browser.text("#waiting-readout").startsWith("PE 40: waited "), browser.text("#waiting-readout"));
    }

    @Test
    void aJobThatRecordedNothing() throws Exception {
        Profile.of(directory, 1, Map.of(), shmem -> shmem.pcontrol(0));
        browser.open(directory.resolve("jshmem-profile.html"));
        assertEquals("There was no such traffic.", browser.text("#cell"));
    }

    @Test
    void namesOfHostsAndSourcesStayText() throws Exception {
        String name = MARKUP + "é\u001b[31m";
        Method unblock = unblockerFromSource(name);
        withoutAJob(1, name, listener -> {
            Blocking call = new Blocking.Quiet("quiet");
            listener.blocking(call);
            Thread.sleep(2); // long enough to be traced
            unblock.invoke(null, listener, call);
        });
        assertEquals(
                name,
                Profile.read(directory.resolve("jshmem-profile.json"))
                        .pes()
                        .getFirst()
                        .host());
        assertEquals(name, browser.text("#pes .name"));
        assertEquals("Odd.unblock(" + name + ":-1)", browser.text("#sites .name"));
        assertTrue(err.text().contains(MARKUP) && !err.text().contains("\u001b"), err.text());
    }

    @Test
    void namesOfPhasesAndArraysStayText() throws Exception {
        String name = MARKUP + "\u001b[31m";
        Profile.of(directory, 2, Map.of(), shmem -> {
            shmem.allocateLongs(1).named(name);
            shmem.phase(name).close();
        });
        browser.open(directory.resolve("jshmem-profile.html"));
        assertEquals(name, browser.text("#phases .name"));
        assertEquals(name, browser.text("#arrays .name"));
        assertTrue(err.text().contains(MARKUP) && !err.text().contains("\u001b"), err.text());
    }

    @Test
    void thePageOfThousandsOfPesIsSmallAndLosesNoCount() throws Exception {
        int pes = 2001;
        withoutAJob(pes, "node", listener -> {
            for (int target = 0; target < pes; target++) {
                for (Traffic kind : Traffic.values()) {
                    listener.count(kind, target, 1_000_000_000, "tcp");
                }
            }
        });
        Profile.Matrix matrix =
                Profile.read(directory.resolve("jshmem-profile.json")).matrix();
        assertEquals(16, matrix.groupSize());
        assertEquals(
                (long) pes * pes,
                matrix.get().operations().stream()
                        .flatMap(List::stream)
                        .mapToLong(n -> n)
                        .sum());
        assertTrue(Files.size(directory.resolve("jshmem-profile.html")) < 3 << 20);
        browser.type("#kind", "put");
        assertEquals("Busiest is PEs 0–15 → PEs 0–15: 256 puts, 238 GiB", browser.text("#cell"));
    }

    private static String colourOf(int row, int column) throws Exception {
        return browser.evaluate("""
                (() => {
                  const at = i => Math.floor(MARGIN + (i + 0.5) * (byId('matrix').width - MARGIN) / side);
                  const pixel = new OffscreenCanvas(1, 1).getContext('2d');
                  pixel.drawImage(byId('matrix'), -at(%d), -at(%d));
                  return pixel.getImageData(0, 0, 1, 1).data;
                })()""".formatted(column, row));
    }

    private interface Calls {
        void make(Listener listener) throws Exception;
    }

    /** Runs the profiler of each PE in turn, on a stand-in for the library, and opens the page. */
    private void withoutAJob(int pes, String hostName, Calls calls) throws Exception {
        List<byte[]> gathered = new ArrayList<>();
        for (int pe = pes - 1; pe >= 0; pe--) {
            Map<String, Object> answers = Map.of(
                    "myPe",
                    pe,
                    "nPes",
                    pes,
                    "hostName",
                    hostName,
                    "isEmbedded",
                    false,
                    "parameter",
                    directory.toString(),
                    "gather",
                    gathered);
            ToolHost host = (ToolHost) Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {ToolHost.class}, (_, method, arguments) -> {
                        if (method.getName().equals("gather")) {
                            gathered.addFirst((byte[]) arguments[0]);
                        }
                        return answers.get(method.getName());
                    });
            Listener listener = new ProfileTool().attach(host);
            calls.make(listener);
            listener.finish();
        }
        browser.open(directory.resolve("jshmem-profile.html"));
    }

    /** A method that calls {@link Listener#unblocked}, in a class whose source file has any name at all. */
    private static Method unblockerFromSource(String sourceFile) throws ReflectiveOperationException {
        ClassDesc listener = ClassDesc.of(Listener.class.getName());
        ClassDesc blocking = ClassDesc.of(Blocking.class.getName());
        byte[] bytes = ClassFile.of()
                .build(
                        ClassDesc.of("dev.jshmem.suite.tools.Odd"),
                        type -> type.with(SourceFileAttribute.of(sourceFile))
                                .withMethodBody(
                                        "unblock",
                                        MethodTypeDesc.of(ConstantDescs.CD_void, listener, blocking),
                                        ClassFile.ACC_STATIC,
                                        code -> code.aload(0)
                                                .aload(1)
                                                .iconst_1()
                                                .invokeinterface(
                                                        listener,
                                                        "unblocked",
                                                        MethodTypeDesc.of(
                                                                ConstantDescs.CD_void,
                                                                blocking,
                                                                ConstantDescs.CD_boolean))
                                                .return_()));
        return MethodHandles.lookup().defineClass(bytes).getDeclaredMethod("unblock", Listener.class, Blocking.class);
    }
}
