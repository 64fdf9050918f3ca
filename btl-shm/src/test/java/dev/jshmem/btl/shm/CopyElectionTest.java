package dev.jshmem.btl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import dev.jshmem.btl.OfferContext;
import dev.jshmem.btl.TransportContext;
import dev.jshmem.knem.KnemDriver;
import dev.jshmem.knem.model.KnemModel;
import dev.jshmem.linux.Errno;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Memory;
import dev.jshmem.mca.Parameters;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class CopyElectionTest {
    /** Above the kernel's limit for process ids. */
    private static final long NO_PROCESS = Integer.MAX_VALUE;

    private final List<byte[]> offers = new ArrayList<>();
    private long processId = Machine.pid();

    @Test
    void knemComesFirstAndLeavesNoTrialRegion() {
        KnemModel driver = new KnemModel();
        List<CopyElection> pes = new ArrayList<>();
        List<String> votes = vote(pes, "", driver, driver, driver);
        List<KernelCopy> winners = pes.stream()
                .map(pe -> pe.decide(context(pes.indexOf(pe), pes.size()), offers, votes))
                .toList();
        assertEquals(List.of(), driver.protections());
        for (KernelCopy winner : winners) {
            assertEquals("knem", winner.name());
            winner.close();
        }
        assertEquals(0, driver.openDescriptors());
    }

    @Test
    void oneBrokenDeviceMovesEveryPeToCma() {
        for (KnemModel broken : brokenDevices().keySet()) {
            KnemModel good = new KnemModel();
            assertEquals(Collections.nCopies(3, "cma"), elect("", good, broken, good));
            assertEquals(0, good.openDescriptors() + broken.openDescriptors());
        }
    }

    @Test
    void onlyAFailedTrialIsPublished() {
        assertEquals(List.of("", ""), vote(new ArrayList<>(), "", new KnemModel(), unopenable(Errno.ENOENT)));
        KnemModel forbidding = answering(KnemModel.INLINE_COPY_BOUNDED, _ -> -Errno.EPERM);
        assertEquals(List.of("2", "2"), vote(new ArrayList<>(), "", forbidding, forbidding));
    }

    @Test
    void withNeitherThereIsNone() {
        processId = NO_PROCESS;
        assertEquals(List.of("none", "none"), elect("", unopenable(Errno.ENOENT), unopenable(Errno.ENOENT)));
    }

    @Test
    void aNameIsObeyed() {
        for (String name : List.of("knem", "cma", "none")) {
            assertEquals(List.of(name, name), elect(name, new KnemModel(), new KnemModel()));
        }
    }

    @Test
    void everyPeExplainsAnUnusableKnem() {
        brokenDevices().forEach((broken, explanation) -> {
            List<String> outcomes = elect("knem", new KnemModel(), broken);
            assertMatches("PE 0 on node: init: .* is knem, but PE 1 .*" + explanation + ".*", outcomes.get(0));
            assertMatches("PE 1 on node: init: .* is knem, but .*" + explanation + ".*", outcomes.get(1));
            assertMatches("PE 0 .*" + explanation + ".*", elect("knem", broken).get(0));
        });
    }

    @Test
    void anUnusableCmaIsExplained() {
        processId = NO_PROCESS;
        assertMatches(
                "PE 0 .* is cma, but .*PE 1 gave ESRCH.*PID namespace.*",
                elect("cma", new KnemModel(), new KnemModel()).get(0));
    }

    @Test
    void anUnknownNameListsTheChoices() {
        assertMatches(
                "PE 1: init: .*'xpmem'.*knem, cma or none.*",
                assertThrows(ShmemException.class, () -> new CopyElection(offerContext(1, 2, "xpmem")))
                        .getMessage());
    }

    /** Each with the pattern of its cause and remedy. */
    private static Map<KnemModel, String> brokenDevices() {
        return Map.of(
                unopenable(Errno.ENOENT), "ENOENT.*modprobe knem",
                unopenable(Errno.EACCES), "EACCES.*udev",
                answering(KnemModel.GET_INFO, argument -> store(argument, 0xc)), "ABI 0xc.*Install knem",
                answering(KnemModel.CREATE_REGION, _ -> -Errno.EFAULT), "EFAULT.*supports that kernel",
                answering(KnemModel.INLINE_COPY_BOUNDED, _ -> -Errno.EPERM), "EPERM.*one user",
                answering(KnemModel.INLINE_COPY_BOUNDED, argument -> store(argument + 44, 1)), "wrong bytes");
    }

    private static long store(long address, int value) {
        Memory.setInt(address, value);
        return 0;
    }

    private static KnemModel unopenable(int errno) {
        return new KnemModel() {
            @Override
            public int open(int flags) {
                return -errno;
            }
        };
    }

    private static KnemModel answering(long request, LongUnaryOperator answer) {
        return new KnemModel() {
            @Override
            public long ioctl(int descriptor, long number, long address, MemorySegment held) {
                return number == request ? answer.applyAsLong(address) : super.ioctl(descriptor, number, address, held);
            }
        };
    }

    /** For each PE, the winner's name or the error. */
    private List<String> elect(String asked, KnemDriver... drivers) {
        List<CopyElection> pes = new ArrayList<>();
        List<String> votes = vote(pes, asked, drivers);
        List<String> outcomes = new ArrayList<>();
        for (CopyElection pe : pes) {
            try {
                KernelCopy winner = pe.decide(context(pes.indexOf(pe), pes.size()), offers, votes);
                outcomes.add(winner == null ? "none" : winner.name());
            } catch (ShmemException e) {
                outcomes.add(e.getMessage());
            }
        }
        pes.stream().filter(_ -> asked.equals("knem")).forEach(CopyElection::abandon);
        return outcomes;
    }

    private List<String> vote(List<CopyElection> pes, String asked, KnemDriver... drivers) {
        offers.clear();
        for (int pe = 0; pe < drivers.length; pe++) {
            pes.add(new CopyElection(offerContext(pe, drivers.length, asked)));
            offers.add(pes.get(pe).offer(drivers[pe]));
        }
        return pes.stream()
                .map(pe -> pe.vote(context(pes.indexOf(pe), pes.size()), offers))
                .toList();
    }

    private static OfferContext offerContext(int pe, int size, String asked) {
        Parameters parameters =
                Parameters.resolve(Map.of("btl_vader_single_copy_mechanism", asked), new Properties(), Map.of());
        return new OfferContext(pe, size, "node", "test", parameters, true, -1, pe);
    }

    private TransportContext context(int pe, int size) {
        Map<String, Object> answers =
                Map.of("pe", pe, "size", size, "host", 0, "hostName", "node", "processId", processId);
        return (TransportContext) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {TransportContext.class},
                (proxy, method, arguments) -> method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : answers.get(method.getName()));
    }

    private static void assertMatches(String pattern, String text) {
        assertTrue(text.matches(pattern), text);
    }
}
