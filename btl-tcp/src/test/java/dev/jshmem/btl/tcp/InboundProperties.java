package dev.jshmem.btl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.Protection;
import dev.jshmem.btl.BulkTransfer;
import dev.jshmem.btl.LocalBuffer;
import dev.jshmem.btl.Receiver;
import dev.jshmem.btl.tcp.socket.ByteSource;
import dev.jshmem.linux.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** The frame decoder, on streams that are cut anywhere, damaged, or noise. */
class InboundProperties {
    private static final int REGION_BYTES = 200_000;
    private static final int GUARD_BYTES = 4096;
    private static final int FRAMES = 20;

    @Property(tries = 200)
    void howAStreamIsCutMakesNoDifference(@ForAll long seed) {
        Random random = new Random(seed);
        Script script = new Script(random);
        Target target = new Target(script.fetched.position());
        assertEquals(Inbound.END_OF_STREAM, target.feed(script.bytes(), random));
        assertEquals(script.events, target.events);
        assertArrayEquals(script.region, target.region().toArray(JAVA_BYTE));
        assertArrayEquals(Arrays.copyOf(script.fetched.array(), target.fetched.length), target.fetched);
        assertEquals(0, target.gets.remaining(0));
    }

    @Property(tries = 1000)
    void damageNeverReachesMemoryOutsideARegion(@ForAll long seed) {
        Random random = new Random(seed);
        Script script = new Script(random);
        byte[] stream = script.bytes();
        for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
            int at = script.starts.get(random.nextInt(FRAMES)) + random.nextInt(Frame.GET_BYTES);
            stream[Math.min(at, stream.length - 1)] ^= (byte) (1 << random.nextInt(8));
        }
        Target target = new Target(script.fetched.position());
        long end = target.feed(stream, random);
        assertTrue(end == Inbound.END_OF_STREAM || end == Inbound.MALFORMED, "ended with " + end);
        assertArrayEquals(
                new byte[GUARD_BYTES], target.memory.asSlice(0, GUARD_BYTES).toArray(JAVA_BYTE));
        assertArrayEquals(
                new byte[GUARD_BYTES],
                target.memory.asSlice(GUARD_BYTES + REGION_BYTES).toArray(JAVA_BYTE));
    }

    @Property(tries = 200)
    void aHugeLengthIsRefusedAtOnce(@ForAll long seed) {
        Random random = new Random(seed);
        int length = random.nextInt(Frame.MAX_DATA_BYTES + 1, Integer.MAX_VALUE) * (random.nextBoolean() ? 1 : -1);
        ByteBuffer head = ByteBuffer.allocate(Frame.HEAD_BYTES).order(ByteOrder.nativeOrder());
        head.putLong(Frame.head(random.nextInt(6), length));
        assertEquals(Inbound.MALFORMED, new Target(0).feed(head.array(), random));
    }

    /** A valid stream, and what it must do. */
    private static final class Script {
        final ByteBuffer stream = ByteBuffer.allocate(FRAMES * 101_000).order(ByteOrder.nativeOrder());
        final ByteBuffer fetched = ByteBuffer.allocate(FRAMES * 100_000);
        final byte[] region = new byte[REGION_BYTES];
        final List<String> events = new ArrayList<>();
        final List<Integer> starts = new ArrayList<>();

        Script(Random random) {
            for (int frame = 0; frame < FRAMES; frame++) {
                starts.add(stream.position());
                int kind = 1 + random.nextInt(4);
                int most = kind == Frame.MESSAGE ? Frame.MAX_MESSAGE_BYTES : 100_000;
                byte[] data = new byte[1 + random.nextInt(random.nextInt(4) == 0 ? most : 40)];
                random.nextBytes(data);
                int offset = random.nextInt(REGION_BYTES - data.length + 1);
                stream.putLong(Frame.head(kind, kind == Frame.GET ? 0 : data.length));
                if (kind == Frame.MESSAGE) {
                    stream.put(data).put(new byte[-data.length & 7]);
                    events.add("message " + Arrays.hashCode(data));
                } else if (kind == Frame.PUT) {
                    stream.putLong(0).putLong(offset).put(data);
                    System.arraycopy(data, 0, region, offset, data.length);
                } else if (kind == Frame.GET) {
                    stream.putLong(0).putLong(offset).putLong(data.length);
                    events.add("get " + offset + " " + data.length);
                } else {
                    stream.put(data);
                    fetched.put(data);
                }
            }
        }

        byte[] bytes() {
            return Arrays.copyOf(stream.array(), stream.position());
        }
    }

    private static final class Target implements Receiver, Inbound.Owner {
        final MemorySegment memory = Arena.ofAuto().allocate(REGION_BYTES + 2 * GUARD_BYTES);
        final List<String> events = new ArrayList<>();
        final Gets gets = new Gets();
        final Inbound inbound = new Inbound(1, this, gets, this);
        final byte[] fetched;

        Target(int fetchedBytes) {
            fetched = new byte[fetchedBytes];
            if (fetchedBytes > 0) {
                BulkTransfer get = new BulkTransfer(new LocalBuffer());
                get.buffer().set(fetched, 0);
                get.setRange(0, 0, fetchedBytes);
                gets.add(get);
                gets.request(
                        Arena.global().allocate(Frame.GET_BYTES, Long.BYTES).address());
            }
        }

        MemorySegment region() {
            return memory.asSlice(GUARD_BYTES, REGION_BYTES);
        }

        /** Returns how the stream ended. */
        long feed(byte[] stream, Random random) {
            ByteBuffer rest = ByteBuffer.wrap(stream);
            ByteSource source = new ByteSource() {
                @Override
                public long read(long address, long bytes) {
                    return read(Memory.ALL, address, bytes);
                }

                @Override
                public long read(LocalBuffer into, long position, long bytes) {
                    return read(into.segment(), into.segmentOffset(position), bytes);
                }

                private long read(MemorySegment into, long offset, long bytes) {
                    assertTrue(bytes > 0, "a read of nothing would look like the end");
                    int cut = 1 + random.nextInt(random.nextBoolean() ? 16 : 100_000);
                    int count = (int) Math.min(Math.min(bytes, cut), rest.remaining());
                    MemorySegment.copy(stream, rest.position(), into, JAVA_BYTE, offset, count);
                    rest.position(rest.position() + count);
                    return count;
                }
            };
            long result;
            do {
                result = inbound.receive(source);
            } while (result > 0);
            return result;
        }

        @Override
        public void onMessage(int source, long address, int bytes) {
            events.add(describe(address, bytes));
        }

        private static String describe(long address, int bytes) {
            assertEquals(0, address % Long.BYTES);
            return "message "
                    + Arrays.hashCode(Memory.ALL.asSlice(address, bytes).toArray(JAVA_BYTE));
        }

        @Override
        public boolean resolve(int source, int id, long offset, long bytes, Protection access, LocalBuffer served) {
            served.set(region(), offset);
            return id == 0 && offset >= 0 && bytes <= REGION_BYTES - offset;
        }

        @Override
        public void onMemoryFailure(int source, int id, long offset, LocalBuffer served) {
            throw new AssertionError(served.failure());
        }

        @Override
        public void onGetFinished() {}

        @Override
        public boolean answer(int slot, int id, long offset, long bytes) {
            return events.add("get " + offset + " " + bytes);
        }

        @Override
        public void refuse(String operation, int id, long offset, long bytes) {
            events.add("refused " + operation);
        }
    }
}
