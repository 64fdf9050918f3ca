package dev.jshmem.suite.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.JobFailedException;
import dev.jshmem.Phase;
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
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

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

    @ParameterizedTest
    @EnumSource
    void theFirstFindingNamesThePlantedLine(PlantedSlowness planted) throws Exception {
        String line = planted.profile(directory).line();
        browser.open(directory.resolve("jshmem-profile.html"));
        assertTrue(browser.text("#findings b").contains(" at " + line), line + " in " + browser.text("#findings"));
    }

    /** The last PE works for the whole of the only phase, while the others wait for it. */
    @ParameterizedTest
    @CsvSource({"2, detailed", "16, detailed", "512, compact"})
    void theTimelineHasARowForEachPeAndZooms(int pes, String rows) throws Exception {
        CountDownLatch arriving = new CountDownLatch(pes - 1);
        Profile.of(directory, pes, Map.of(), shmem -> {
            try (Phase _ = shmem.phase("solve")) {
                if (shmem.myPe() == pes - 1) {
                    arriving.await();
                    Thread.sleep(500);
                }
                arriving.countDown();
                shmem.barrierAll();
            }
        });
        browser.open(directory.resolve("jshmem-profile.html"));
        assertEquals(pes + " " + rows, browser.evaluate("timelineRows.length + ' ' + byId('rows').value"));
        assertTrue(browser.text("#range").startsWith("The whole run"), browser.text("#range"));

        // Into the middle of the time in which the last PE works and the first few wait.
        browser.evaluate("""
                (() => {
                  const waits = row => timelineRows.at(row).tracks.find(track => track.content === 'waits').stretches;
                  const barrier = row => waits(row).find(wait => timeline.texts[wait[4]] === 'barrier')[0];
                  const entered = max([0, 1, 2, 3, 4].slice(0, timelineRows.length - 1), barrier);
                  view.layout.lanes.delete(laneOf({content: 'collections'})); // a pause would cover a compact row
                  showRange((entered + barrier(-1)) / 2, 1e6);
                })()""");
        assertEquals("217,105,42,255", timelinePixel(0, "waits"), "the colour of a barrier");
        assertEquals("198,189,240,255", timelinePixel(pes - 1, "phases"), "the colour of the longest phase");
        assertNotEquals("217,105,42,255", timelinePixel(pes - 1, "waits"));
        browser.hover(
                "#timeline",
                0,
                Integer.parseInt(browser.evaluate("AXIS + 3 - Math.floor(byId('timeline').clientHeight / 2)")));
        String readout = browser.text("#timeline-readout");
        assertTrue(
                readout.matches(
                        "PE [0-4] at .*phase solve.*waiting in barrier at ProfilePageTest.*, for PE [0-9]+\\).*"),
                readout);

        browser.type("#timeline", "+");
        assertTrue(browser.text("#range").startsWith("500 µs from "), browser.text("#range"));
        browser.drag("#timeline", -100, 100, 0);
        assertEquals("200", browser.evaluate("Math.round((view.to - view.from) / 500e3 * view.width)"));
        browser.drag("#whole", 0, 0, 0);
        assertTrue(browser.text("#range").startsWith("The whole run"), browser.text("#range"));
        browser.drag("#timeline", 0, 0, 0);
        assertEquals("detailed", browser.evaluate("byId('rows').value"));
    }

    @Test
    void aPartialProfileSaysSoAtTheTop() throws Exception {
        assertThrows(
                JobFailedException.class,
                () -> Profile.of(directory, 2, Map.of(), shmem -> {
                    shmem.barrierAll();
                    if (shmem.myPe() == 1) {
                        throw new IllegalStateException(MARKUP);
                    }
                }));
        browser.open(directory.resolve("jshmem-profile.html"));
        assertEquals("PE 1 failed: java.lang.IllegalStateException: " + MARKUP, browser.text("#partial p"));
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
        String name = MARKUP + "\u001b[31m" + Character.toString(0x1F680);
        Profile.of(directory, 2, Map.of(), shmem -> {
            shmem.allocateLongs(1).named(name);
            shmem.phase(name).close();
        });
        browser.open(directory.resolve("jshmem-profile.html"));
        assertEquals(name, browser.text("#phases .name"));
        assertEquals(name, browser.text("#arrays .name"));
        assertEquals(name, browser.text("#phase-colours"));
        assertTrue(TraceFile.read(directory).slices().stream()
                .anyMatch(slice -> slice.name().equals(name)));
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

    /** In the middle of the view, and of a row's lane for the main thread's waits or its outermost phases. */
    private static String timelinePixel(int row, String content) throws Exception {
        return browser.evaluate("""
                (() => {
                  const lane = view.layout.lanes.get(laneOf({content: '%s', thread: 0, depth: 1}));
                  const y = Math.floor(AXIS + %d * view.layout.height + lane.top + lane.height / 2);
                  const pixels = new OffscreenCanvas(9, 1).getContext('2d', {willReadFrequently: true});
                  pixels.drawImage(byId('timeline'), -GUTTER - Math.floor(view.width / 2), -y);
                  const at = x => String(pixels.getImageData(x, 0, 1, 1).data), [first, second, third] = [0, 4, 8].map(at);
                  return first === second ? first : third; // one may lie on a line of the grid
                })()""".formatted(content, row));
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
        byte[][] broadcast = new byte[1][];
        Listener first = attach(0, pes, hostName, gathered, broadcast);
        for (int pe = pes - 1; pe >= 0; pe--) {
            Listener listener = pe == 0 ? first : attach(pe, pes, hostName, gathered, broadcast);
            calls.make(listener);
            listener.finish();
        }
        browser.open(directory.resolve("jshmem-profile.html"));
    }

    private Listener attach(int pe, int pes, String hostName, List<byte[]> gathered, byte[][] broadcast) {
        InvocationHandler answers = (_, method, arguments) -> switch (method.getName()) {
            case "myPe" -> pe;
            case "nPes" -> pes;
            case "hostName" -> hostName;
            case "isEmbedded" -> false;
            case "parameter" -> directory.toString();
            case "allGather" -> new long[] {(long) arguments[0]};
            case "broadcast" -> {
                broadcast[0] = pe == 0 ? (byte[]) arguments[0] : broadcast[0];
                yield broadcast[0];
            }
            case "gather" -> {
                gathered.addFirst((byte[]) arguments[0]);
                yield gathered;
            }
            default -> throw new AssertionError(method);
        };
        return new ProfileTool().attach((ToolHost)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {ToolHost.class}, answers));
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
