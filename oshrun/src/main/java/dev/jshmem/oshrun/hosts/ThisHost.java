package dev.jshmem.oshrun.hosts;

import dev.jshmem.linux.Machine;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Recognizes the names of the host that oshrun runs on. It seldom asks a name server, which could stall the launch. */
public final class ThisHost {
    private ThisHost() {}

    /** Takes a name in lower case. An alias counts as another host, and the launcher sorts it out. */
    public static boolean isNamed(String name) {
        return isLoopback(name) || isNamed(name, Machine.hostName());
    }

    /** Where only one of the two names has a domain, the rest decides, unless a name server knows better. */
    private static boolean isNamed(String name, String own) {
        InetAddress address = address(name);
        if (address != null) {
            return isOwn(address);
        }
        return name.equalsIgnoreCase(own)
                || name.equalsIgnoreCase(withoutDomain(own))
                || (own.equalsIgnoreCase(withoutDomain(name)) && !isKnownElsewhere(name));
    }

    private static boolean isKnownElsewhere(String name) {
        try {
            return Arrays.stream(InetAddress.getAllByName(name)).noneMatch(ThisHost::isOwn);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    private static boolean isOwn(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException e) {
            return false;
        }
    }

    /** Whether the name would mean another host if it were used there. */
    public static boolean isLoopback(String name) {
        if (name.equals("localhost") || name.equals("localhost.localdomain")) {
            return true;
        }
        InetAddress address = address(name);
        return address != null && address.isLoopbackAddress();
    }

    /** An address stays whole. */
    public static String withoutDomain(String name) {
        int dot = name.indexOf('.');
        return dot < 0 || address(name) != null ? name : name.substring(0, dot);
    }

    private static @Nullable InetAddress address(String name) {
        // Java would read a bare number as an IPv4 address.
        if (!name.contains(":") && !(name.contains(".") && Character.isDigit(name.charAt(name.length() - 1)))) {
            return null;
        }
        try {
            return InetAddress.ofLiteral(name);
        } catch (IllegalArgumentException notAnAddress) {
            return null;
        }
    }
}
