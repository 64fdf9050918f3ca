package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Two PEs over libfabric's tcp provider, against libfabric's own benchmark, JShmem's TCP transport and Open MPI. */
final class OfiSuite {
    private static final int MIB = 1 << 20;
    private static final List<String> PROVIDER = List.of("env", "FI_PROVIDER=tcp");
    private static final Side PINGPONG = new Side(Side.Role.PEER, "fi_pingpong");
    private static final Side OWN_TCP = new Side(Side.Role.PEER, "btl tcp");
    private static final Side OPEN_MPI = new Side(Side.Role.REFERENCE, "Open MPI");

    /** The rows that show packing. Their peer is the TCP transport. */
    private static final List<String> PACKED = List.of("put_rate", "gups_add");

    /** A side that runs with the provider chosen, for the jobs that it has. */
    private record OnProvider(Contender base, Predicate<Job> covers) implements Contender {
        @Override
        public Side side() {
            return base.side();
        }

        @Override
        public Optional<List<String>> command(Job job) {
            return base.command(job)
                    .filter(_ -> covers.test(job))
                    .map(words ->
                            Stream.concat(PROVIDER.stream(), words.stream()).toList());
        }
    }

    private record Program(Side side, List<String> words) implements Contender {
        @Override
        public Optional<List<String>> command(Job job) {
            return Optional.of(words);
        }
    }

    private OfiSuite() {}

    static Suite create() {
        String roundTrip = "fi_pingpong's figure is its round trip";
        List<Row> single = List.of(
                new Row("pingpong_half_rtt", 8).atLeast(0.8),
                new Row("put_quiet", 8).atLeast(0.8).noting(roundTrip),
                new Row("get", 8).atLeast(0.8).noting(roundTrip),
                new Row("fetch_add", 8).atLeast(0.8).noting(roundTrip),
                new Row("put_bw", MIB).atLeast(0.8),
                new Row("get_bw", MIB));
        List<Row> packed =
                PACKED.stream().map(name -> new Row(name, 8).atLeast(0.8)).toList();
        return new Suite("libfabric's tcp provider on loopback", List.of(job(single), job(packed)), OPEN_MPI);
    }

    static List<Contender> contenders(Path checkout, Options options) throws IOException, InterruptedException {
        List<Contender> all = new ArrayList<>();
        if (options.ours()) {
            all.add(new OnProvider(new JShmem(Side.OURS, checkout, options.mca()).with("btl", "ofi,self"), _ -> true));
        }
        if (options.peers()) {
            Command.require("fi_pingpong", "libfabric-bin");
            String script = checkout.resolve("benchmarks/fi-pingpong-rows").toString();
            all.add(new OnProvider(new Program(PINGPONG, List.of(script)), job -> !isPacked(job)));
            all.add(new OnProvider(
                    new JShmem(OWN_TCP, checkout, options.mca()).with("btl", "tcp,self"), OfiSuite::isPacked));
            all.add(new OnProvider(openMpi(checkout), _ -> true));
        }
        return all;
    }

    /** Its OpenSHMEM runs on UCX alone, so this is MPI: messages and windows, both through the ofi component. */
    private static Contender openMpi(Path checkout) throws IOException, InterruptedException {
        var programs = new CPrograms(checkout);
        Path directory = programs.directory("mpi");
        programs.compile(List.of(Command.require("mpicc.openmpi", "libopenmpi-dev"), "-O2"), "mpi_bench", directory);
        List<String> words = new ArrayList<>(List.of(Command.require("mpirun.openmpi", "openmpi-bin")));
        words.addAll(List.of("--allow-run-as-root", "-np", "2", "--mca", "pml", "cm", "--mca", "mtl", "ofi"));
        words.addAll(List.of("--mca", "mtl_ofi_provider_include", "tcp;ofi_rxm", "--mca", "btl", "self"));
        words.addAll(
                List.of("--mca", "osc", "pt2pt", directory.resolve("mpi_bench").toString()));
        return new Program(OPEN_MPI, words);
    }

    private static boolean isPacked(Job job) {
        return PACKED.contains(job.rows().getFirst().name());
    }

    private static Job job(List<Row> rows) {
        return new Job(MeasuredProgram.SHMEM_BENCH, 2, List.of(), Job.Timer.PROGRAM, rows);
    }
}
