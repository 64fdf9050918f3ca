package dev.jshmem.btl.verbs.ibverbs;

import static dev.jshmem.btl.nic.NicLocality.least;

import dev.jshmem.btl.nic.NicLocality;
import dev.jshmem.linux.Machine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which of a host's usable ports one PE takes. */
public final class PortChoice {
    /** The first of the best kind, and so the same for all PEs of a host. */
    public static final PortChoice FIRST = new PortChoice(null);

    private final @Nullable NicLocality locality;

    private PortChoice(@Nullable NicLocality locality) {
        this.locality = locality;
    }

    /** Of the best kind, the fastest ports; of those, the nearest; and among those, the PEs of a host take turns. */
    public static PortChoice nearest(NicLocality locality) {
        return new PortChoice(locality);
    }

    /** @param usable not empty, in the library's order */
    Port among(List<Port> usable) {
        Map<String, Port> byName = new LinkedHashMap<>();
        for (Port port : least(usable, port -> -port.rank())) {
            byName.putIfAbsent(port.name(), port);
        }
        List<Port> best = new ArrayList<>(byName.values());
        if (locality == null || best.size() == 1) {
            return best.getFirst();
        }
        String sysfs = locality.sysfs();
        List<Port> fastest = least(best, port -> -gigabits(sysfs, port));
        List<Port> connected = fastest.stream()
                .filter(port -> port.equals(fastest.getFirst()) || port.mayReach(fastest.getFirst()))
                .toList();
        return locality.nearest(connected, port -> directory(port) + "/device");
    }

    /** Whole gigabits a second, from a text such as "100 Gb/sec (4X EDR)", or 0. */
    private static int gigabits(String sysfs, Port port) {
        String rate = Machine.read(sysfs + "/" + directory(port) + "/ports/" + port.number() + "/rate");
        return rate.isEmpty() ? 0 : (int) Double.parseDouble(rate.split(" ", 2)[0]);
    }

    private static String directory(Port port) {
        return "class/infiniband/" + port.adapter().name();
    }
}
