package dev.jshmem.runtime.job;

import dev.jshmem.bootstrap.Bootstrap;
import dev.jshmem.bootstrap.ProcessBootstrap;
import dev.jshmem.bootstrap.pmi.Exchanges;
import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.bootstrap.pmi.PmiClient;
import dev.jshmem.bootstrap.pmi.PmiMessage;
import dev.jshmem.bootstrap.pmix.PmixExchanges;
import dev.jshmem.bootstrap.pmix.PmixStore;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;

/** A launcher in memory for PEs that are threads. It serves PMI-1's lines or PMIx's table, and counts the requests. */
final class CountingLauncher {
    enum Protocol {
        PMI_1,
        PMIX
    }

    /** One PE's requests, besides its greeting. */
    static final class Requests {
        int puts;
        int barriers;
        int gets;
    }

    final Requests[] requests;

    private final Protocol protocol;
    private final int size;
    private final Phaser barrier;
    private final Map<String, String> texts = new ConcurrentHashMap<>();
    private final Map<String, byte[]> values = new ConcurrentHashMap<>();

    CountingLauncher(Protocol protocol, int size) {
        this.protocol = protocol;
        this.size = size;
        barrier = new Phaser(size);
        requests = new Requests[size];
    }

    Bootstrap connect(int pe, boolean saysOneHost) throws IOException {
        Session session = new Session(pe);
        requests[pe] = session.counts;
        Exchanges client =
                protocol == Protocol.PMIX ? new PmixExchanges(session, pe, size) : new PmiClient(session, pe, size, 0);
        return new ProcessBootstrap("the test") {
            @Override
            protected void join() {}

            @Override
            protected Exchanges exchanges() {
                return client;
            }

            @Override
            public int pe() {
                return pe;
            }

            @Override
            public int size() {
                return size;
            }

            @Override
            public boolean expectsOneHost() {
                return saysOneHost;
            }

            @Override
            public void leave() {}

            @Override
            public void abortJob(int status) {
                throw new AssertionError("PE " + pe + " aborts");
            }

            @Override
            public void failJob(Throwable cause) {
                throw new AssertionError(cause);
            }
        };
    }

    /** Makes every barrier fail, now and later. */
    void kill() {
        barrier.forceTermination();
    }

    private final class Session implements LineChannel, PmixStore {
        private final Requests counts = new Requests();
        private final int pe;
        private String reply = "";

        Session(int pe) {
            this.pe = pe;
        }

        @Override
        public void writeLine(String line) throws IOException {
            PmiMessage request = new PmiMessage(line);
            reply = switch (request.command()) {
                case "init" -> "response_to_init rc=0";
                case "get_my_kvsname" -> "my_kvsname kvsname=kvs_1234567_0_1234567890_node0001.cluster.example";
                case "put" -> {
                    counts.puts++;
                    texts.put(request.text("key"), request.text("value"));
                    yield "put_result rc=0";
                }
                case "get" -> {
                    counts.gets++;
                    String value = texts.get(request.text("key"));
                    yield value == null ? "get_result rc=1" : "get_result rc=0 value=" + value;
                }
                case "barrier_in" -> {
                    fence(true);
                    yield "barrier_out";
                }
                default -> throw new ProtocolException(line);
            };
        }

        @Override
        public String readLine() {
            return "cmd=" + reply;
        }

        @Override
        public void put(String key, byte[] value) {
            counts.puts++;
            values.put(pe + " " + key, value);
        }

        @Override
        public void fence(boolean collect) throws IOException {
            counts.barriers++;
            if (barrier.arriveAndAwaitAdvance() < 0) {
                throw new IOException("another PE has failed");
            }
        }

        @Override
        public byte[] get(int rank, String key) {
            counts.gets++;
            return Objects.requireNonNull(values.get(rank + " " + key), key);
        }
    }
}
