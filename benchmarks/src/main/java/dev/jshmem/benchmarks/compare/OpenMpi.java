package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One installation of Open MPI. Its launcher has the same name as ours, so it is found beside {@code oshcc}. */
record OpenMpi(Side side, String version, Path bin, Path programs) implements Contender {
    private static final Pattern VERSION = Pattern.compile("Open (?:MPI|SHMEM) ([0-9][0-9.]*)");

    /** The installation on PATH, if there is one, and those under {@code prefixes}, each with the suite's programs. */
    static List<OpenMpi> prepareAll(CPrograms programs, List<Path> prefixes, Suite suite)
            throws IOException, InterruptedException {
        Set<Path> bins = new LinkedHashSet<>();
        Optional<Path> onPath = Command.directoryOf("oshcc");
        if (onPath.isPresent()) {
            bins.add(onPath.get().toRealPath());
        }
        for (Path prefix : prefixes) {
            if (!Files.isExecutable(prefix.resolve("bin/oshcc"))) {
                throw new CompareException(prefix + " has no bin/oshcc; name the prefix of an Open MPI with OpenSHMEM,"
                        + " such as an environment with conda-forge's openmpi and ucx");
            }
            bins.add(prefix.resolve("bin").toRealPath());
        }
        if (bins.isEmpty()) {
            throw new CompareException("Open MPI's oshcc is not on PATH; install the packages openmpi-bin and"
                    + " libopenmpi-dev, name an installation with --peer, or pass --ours");
        }
        List<OpenMpi> peers = new ArrayList<>();
        for (Path bin : bins) {
            String version = version(bin);
            boolean taken = peers.stream().anyMatch(peer -> peer.version().equals(version));
            var side = new Side(Side.Role.PEER, "Open MPI " + version + (taken ? " in " + bin : ""));
            // conda-forge's wrapper otherwise looks for conda's own compiler.
            List<String> compiler = List.of(
                    "env", "OSHMEM_CC=gcc", "OMPI_CC=gcc", bin.resolve("oshcc").toString());
            Path directory = programs.directory("peer-" + peers.size());
            for (MeasuredProgram program :
                    suite.jobs().stream().map(Job::program).distinct().toList()) {
                // The microbenchmarks only call the library. An application's own loops need the best code.
                List<String> options = program.example ? List.of("-O3", "-march=native") : List.of("-O2");
                programs.compile(
                        Stream.concat(compiler.stream(), options.stream()).toList(), program.cName, directory);
            }
            peers.add(new OpenMpi(side, version, bin, directory));
        }
        return peers;
    }

    private static String version(Path bin) throws IOException, InterruptedException {
        String banner = Command.run(List.of(bin.resolve("oshcc").toString(), "--showme:version"))
                .output();
        Matcher version = VERSION.matcher(banner);
        if (!version.find()) {
            throw new CompareException(bin.resolve("oshcc") + " is not Open MPI's; it says: " + banner);
        }
        return version.group(1);
    }

    @Override
    public Optional<List<String>> command(Job job) {
        // In a user namespace everyone is root.
        List<String> command = new ArrayList<>(List.of(bin.resolve("oshrun").toString(), "--allow-run-as-root"));
        if (version.startsWith("4.")) {
            command.addAll(List.of("--mca", "osc", "^rdma")); // It crashes at exit with that component.
        }
        if (job.tcp()) {
            // UCX carries the one-sided operations, and the MPI layer some of the collectives.
            command.addAll(List.of("-x", "UCX_TLS=tcp,self", "-x", "UCX_NET_DEVICES=lo"));
            command.addAll(List.of("--mca", "pml", "ob1", "--mca", "btl", "tcp,self"));
            command.addAll(List.of("--mca", "btl_tcp_if_include", "lo"));
            if (version.startsWith("4.")) {
                command.addAll(List.of("--mca", "coll", "^sm"));
            }
        }
        if (job.pes() > 2) {
            command.add("--oversubscribe");
        }
        command.addAll(List.of(
                "-np",
                Integer.toString(job.pes()),
                programs.resolve(job.program().cName).toString()));
        if (job.timer() == Job.Timer.WARMED) {
            command.addAll(List.of("--repeat", Job.WARM_SECONDS_IN_C));
        }
        return Optional.of(command);
    }
}
