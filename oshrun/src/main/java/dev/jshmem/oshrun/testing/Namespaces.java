package dev.jshmem.oshrun.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Hosts for a test: network namespaces with their own host names, joined to each other and to nothing else. Each
 * has loopback and {@link #LINK}. They share the file system, and vanish with this JVM even if it is killed.
 */
public final class Namespaces implements AutoCloseable {
    public static final String LINK = "eth0";

    /** Each keeps a namespace alive until its input closes. */
    private final List<Process> holders = new ArrayList<>();

    private Namespaces() {}

    /** Whether they can be made here, which takes root, util-linux and iproute2. */
    public static boolean areAvailable() {
        String probe = "nsenter --version && unshare --net --uts ip link add name near type veth peer name far";
        return Launch.command(Path.of("sh"), "-c", probe).run().status() == 0;
    }

    /** Makes hosts 0 and 1, with these names. */
    public static Namespaces create(String first, String second) {
        Namespaces hosts = new Namespaces();
        try {
            hosts.add(first);
            hosts.add(second);
            hosts.shell(
                    0,
                    "ip link add " + LINK + " type veth peer name " + LINK + " netns "
                            + hosts.holders.get(1).pid());
            hosts.bringUp();
            return hosts;
        } catch (RuntimeException e) {
            hosts.close();
            throw e;
        }
    }

    /** Makes a host for each name, all on one network. Host 0's {@link #LINK} is the bridge that joins them. */
    public static Namespaces create(List<String> names) {
        Namespaces hosts = new Namespaces();
        try {
            names.forEach(hosts::add);
            hosts.shell(0, "ip link add " + LINK + " type bridge");
            for (int host = 1; host < names.size(); host++) {
                hosts.shell(
                        0,
                        "ip link add port" + host + " master " + LINK + " up type veth peer name " + LINK + " netns "
                                + hosts.holders.get(host).pid());
            }
            hosts.bringUp();
            return hosts;
        } catch (RuntimeException e) {
            hosts.close();
            throw e;
        }
    }

    /** A host's address on {@link #LINK}. */
    public static String address(int host) {
        return "10.77.0." + (host + 1);
    }

    /** The words that run a command on a host, when put before it. */
    public List<String> enter(int host) {
        return List.of("nsenter", "--target", Long.toString(holders.get(host).pid()), "--net", "--uts");
    }

    public Launch command(int host, List<String> words) {
        List<String> all = new ArrayList<>(enter(host));
        all.addAll(words);
        return Launch.command(Path.of(all.removeFirst()), all.toArray(String[]::new));
    }

    /** Runs a script on a host, and returns its output. It must succeed. */
    public String shell(int host, String script) {
        Launch.Result result = command(host, List.of("sh", "-ec", script)).run();
        if (result.status() != 0) {
            throw new IllegalStateException(script + ": " + result);
        }
        return result.out();
    }

    @Override
    public void close() {
        holders.forEach(Process::destroy);
    }

    private void bringUp() {
        for (int host = 0; host < holders.size(); host++) {
            shell(
                    host,
                    "ip addr add " + address(host) + "/24 dev " + LINK + "; ip link set " + LINK
                            + " up; ip link set lo up");
        }
    }

    private void add(String name) {
        String script = "hostname \"$1\" && echo ready && read -r _";
        Process holder = Launch.command(Path.of("unshare"), "--net", "--uts", "sh", "-c", script, "sh", name)
                .start();
        holders.add(holder);
        try {
            if (holder.getInputStream().read() < 0) {
                throw new IllegalStateException(
                        new String(holder.getErrorStream().readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
