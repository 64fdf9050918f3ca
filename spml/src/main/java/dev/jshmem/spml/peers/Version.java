package dev.jshmem.spml.peers;

import java.util.Objects;

/** The library's release, which all PEs of a job must share. */
public final class Version {
    private Version() {}

    public static String current() {
        Module module = Version.class.getModule();
        return module.isNamed()
                ? module.getDescriptor().rawVersion().orElse("unpackaged")
                : Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "unpackaged");
    }
}
