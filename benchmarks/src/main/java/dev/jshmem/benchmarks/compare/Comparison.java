package dev.jshmem.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The tables that {@code --suite} chooses from, and who runs in each. */
enum Comparison {
    SHM,
    TCP,
    OFI,
    APPS,
    LOOPS,
    CALLS,
    HIGH,
    SCALING,
    EXPOSED,
    OVERLAP,
    TOOLS,
    LAUNCH,
    MEMORY;

    static Comparison named(String name) {
        List<String> names = Arrays.stream(values())
                .map(comparison -> comparison.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!names.contains(name)) {
            throw new CompareException("--suite is '" + name + "'; give one of " + String.join(", ", names));
        }
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    Suite suite() {
        return switch (this) {
            case SHM -> SharedMemorySuite.create();
            case TCP -> TcpSuite.create();
            case OFI -> OfiSuite.create();
            case APPS -> AppsSuite.create();
            case LOOPS -> OtherWaySuites.loops();
            case CALLS -> OtherWaySuites.calls();
            case HIGH -> HighLevelSuite.create();
            case SCALING -> new ScalingSuite().suite();
            case EXPOSED -> ExposedSuite.create();
            case OVERLAP -> OverlapSuite.create();
            case TOOLS -> ToolsSuite.create();
            case LAUNCH -> LaunchSuite.create();
            case MEMORY -> ControlMemorySuite.create();
        };
    }

    boolean runsOtherLibraries(Options options) {
        return this == OFI || (options.peers() && options.baseline().isEmpty() && hasOtherLibraries());
    }

    boolean hasOtherLibraries() {
        return this == SHM || this == TCP || this == APPS || this == LAUNCH;
    }

    List<Contender> contenders(Path checkout, Options options) throws IOException, InterruptedException {
        if (options.baseline().isPresent()) {
            return List.of(
                    new JShmem(Side.OURS, checkout, options.mca()),
                    new JShmem(Side.BASELINE, options.baseline().get(), checkout, options.mca()));
        }
        if (this == TOOLS) {
            return ToolsSuite.contenders(new JShmem(Side.OURS, checkout, options.mca()), options);
        }
        if (this == OFI) {
            return OfiSuite.contenders(checkout, options);
        }
        if (this == LAUNCH) {
            return LaunchSuite.contenders(new JShmem(Side.OURS, checkout, options.mca()), options);
        }
        List<Contender> contenders = new ArrayList<>();
        if (options.ours()) {
            contenders.add(new JShmem(Side.OURS, checkout, options.mca()));
        }
        if ((this == LOOPS || this == CALLS || this == HIGH) && options.peers()) {
            contenders.add(OtherWaySuites.otherWay(checkout, options.mca()));
        }
        if (this == SCALING && options.peers()) {
            contenders.add(new ScalingSuite().base(checkout, options.mca()));
        }
        if (this == EXPOSED && options.peers()) {
            contenders.addAll(ExposedSuite.forcedProtocols(checkout, options.mca()));
        }
        if (this == OVERLAP && options.peers()) {
            contenders.add(OverlapSuite.blocking(checkout, options.mca()));
        }
        if (runsOtherLibraries(options)) {
            var programs = new CPrograms(checkout);
            contenders.addAll(OpenMpi.prepareAll(programs, options.peerPrefixes(), suite().select(options.rows())));
            contenders.add(Floor.prepare(programs));
            if (this == TCP && options.pcj()) {
                contenders.add(new Pcj(checkout));
            }
        }
        return contenders;
    }
}
