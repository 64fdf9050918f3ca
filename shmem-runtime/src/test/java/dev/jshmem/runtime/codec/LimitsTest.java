package dev.jshmem.runtime.codec;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.ShmemException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.ConcurrentModificationException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("ArrayRecordComponent")
class LimitsTest {
    private record Chain(Chain next) {}

    private record Node(List<Node> list, Node[] array, Map<String, Node> map) {}

    private static final RuntimeCodec<Chain> CHAINS = RuntimeCodec.of(Chain.class);
    private static final RuntimeCodec<Node> NODES = RuntimeCodec.of(Node.class);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theDeepestValueFitsAnOrdinaryStack(boolean virtual) throws InterruptedException, ExecutionException {
        Chain copy = on(virtual ? Thread.ofVirtual() : Thread.ofPlatform(), () -> Coding.copy(CHAINS, chain(1000)));
        int length = 0;
        for (Chain link = copy; link != null; link = link.next) {
            length++;
        }
        assertEquals(1000, length);
    }

    @Test
    void oneLevelMoreIsRefusedOnBothSides() {
        assertRefused("nests more than 1000 deep", CHAINS, chain(1001));
        byte[] deeper = new byte[1001];
        Arrays.fill(deeper, 0, 1000, (byte) 1);
        assertThrows(ShmemException.class, () -> CHAINS.decode(Coding.decoder(deeper)));
    }

    @Test
    void aStackThatRunsOutGivesAnException() {
        Encoder out = Coding.encoder();
        RuntimeCodec<String> endless = RuntimeCodec.of(text -> new byte[recurse(text.length())], _ -> "" + recurse(0));
        Throwable refusal = assertThrows(IllegalArgumentException.class, () -> endless.encode("", out));
        assertInstanceOf(StackOverflowError.class, refusal.getCause());
        assertThrows(IllegalArgumentException.class, () -> endless.decode(Coding.decoder(new byte[1])));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 50})
    void aCycleIsNamedLongBeforeTheLimit(int length) {
        Node first = new Node(new ArrayList<>(), null, null);
        Node last = first;
        for (int i = 1; i < length; i++) {
            last = i % 2 == 0
                    ? new Node(null, new Node[] {last}, null)
                    : new Node(null, null, new HashMap<>(Map.of("next", last)));
        }
        first.list.add(last);
        assertRefused("a value contains itself", NODES, first);
    }

    @Test
    void aPartThatAppearsOftenIsNoCycle() {
        Node shared = new Node(null, null, null);
        for (int i = 0; i < 10; i++) {
            shared = new Node(List.of(shared, shared), null, null);
        }
        assertEquals(shared, Coding.copy(NODES, shared));
    }

    @Test
    void anEncoderServesAgainAfterARefusal() {
        Encoder out = Coding.encoder();
        assertThrows(IllegalArgumentException.class, () -> CHAINS.encode(chain(2000), out));
        CHAINS.encode(chain(1000), out);
        assertEquals(1000, out.size());
    }

    @Test
    void aListThatCannotFitIsRefusedBeforeItIsRead() {
        assertRefused(
                "the limit is 2000000000", RuntimeCodec.of(Long.class).list(), Collections.nCopies(2_000_000_001, 1L));
    }

    @Test
    void aListWhoseSizeChangesIsRefused() {
        List<Long> shrinking = new AbstractList<>() {
            @Override
            public Long get(int index) {
                return 1L;
            }

            @Override
            public int size() {
                return 2;
            }

            @Override
            public Iterator<Long> iterator() {
                return List.of(1L).iterator();
            }
        };
        assertThrows(
                ConcurrentModificationException.class,
                () -> Coding.encode(RuntimeCodec.of(Long.class).list(), shrinking));
    }

    private static <V> void assertRefused(String words, RuntimeCodec<V> codec, V value) {
        String message = assertThrows(IllegalArgumentException.class, () -> Coding.encode(codec, value))
                .getMessage();
        assertTrue(message.startsWith("PE 3: route: ") && message.contains(words), message);
    }

    private static int recurse(int depth) {
        return depth < 0 ? 0 : 1 + recurse(depth + 1);
    }

    private static Chain chain(int length) {
        Chain chain = null;
        for (int i = 0; i < length; i++) {
            chain = new Chain(chain);
        }
        return chain;
    }

    private static <T> T on(Thread.Builder thread, Callable<T> work) throws InterruptedException, ExecutionException {
        FutureTask<T> task = new FutureTask<>(work);
        thread.start(task);
        return task.get();
    }
}
