package dev.jshmem.btl.tcp.connect;

import dev.jshmem.btl.tcp.socket.TcpEndpoint;
import dev.jshmem.linux.Machine;
import java.io.File;

/** How fast one connection can be on each network interface, in megabits a second, as sysfs tells it. */
final class LinkSpeeds {
    static final LinkSpeeds OF_THIS_HOST = new LinkSpeeds("/sys/class/net");

    /** What veth, tap and tun devices claim, whatever lies behind them. */
    private static final int MADE_UP = 10_000;

    private static final String LOWER_DEVICE = "lower_";

    /** The kernel's own limit on stacking devices. */
    private static final int MAX_DEPTH = 8;

    private final String directory;

    LinkSpeeds(String directory) {
        this.directory = directory;
    }

    /** The index guards against the sysfs of another network namespace, where the name means another interface. */
    int megabits(String name, int index) {
        return number(directory + "/" + name + "/ifindex") == index ? ofDevice(name, 0) : TcpEndpoint.NO_SPEED;
    }

    /**
     * A bond, a bridge or a VLAN counts as the fastest device under it. A bond's own figure is the sum of its members,
     * though a connection uses one, and a bridge's may come from a container's veth.
     */
    private int ofDevice(String name, int depth) {
        String path = directory + "/" + name;
        String[] entries = new File(path).list();
        if (entries == null || depth > MAX_DEPTH || number(path + "/carrier") == 0) {
            return TcpEndpoint.NO_SPEED;
        }
        int fastestBelow = -1;
        for (String entry : entries) {
            if (entry.startsWith(LOWER_DEVICE)) {
                fastestBelow = Math.max(fastestBelow, ofDevice(entry.substring(LOWER_DEVICE.length()), depth + 1));
            }
        }
        return fastestBelow >= 0 ? fastestBelow : ofLowestDevice(path);
    }

    private static int ofLowestDevice(String path) {
        long reported = number(path + "/speed");
        boolean isHardware = new File(path, "device").exists();
        if (reported > 0 && reported < Integer.MAX_VALUE) {
            return isHardware || reported != MADE_UP ? (int) reported : TcpEndpoint.NO_SPEED;
        }
        if (!isHardware || new File(path, "wireless").exists()) {
            return TcpEndpoint.NO_SPEED;
        }
        // IPoIB reports nothing at a rate that is newer than its driver, but the port under it does.
        String[] adapters = new File(path, "device/infiniband").list();
        long gigabits = adapters == null || adapters.length == 0
                ? -1
                : number(path + "/device/infiniband/" + adapters[0] + "/ports/" + (number(path + "/dev_port") + 1)
                        + "/rate");
        return gigabits > 0 ? (int) gigabits * 1000 : TcpEndpoint.UNREPORTED_SPEED;
    }

    /** The number that a file starts with, or -1. */
    private static long number(String file) {
        return Machine.field(Machine.read(file), "", -1);
    }
}
