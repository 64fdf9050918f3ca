package dev.jshmem.btl.nic;

/** There is no device to use. The message says why, and what would help. */
public final class UnusableDeviceException extends Exception {
    private static final long serialVersionUID = 1;

    /** Whether the host has no working port at all, which is nothing to warn of. */
    public final boolean absent;

    private UnusableDeviceException(String message, boolean absent) {
        super(message);
        this.absent = absent;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }

    public static UnusableDeviceException absent(String why) {
        return new UnusableDeviceException(why, true);
    }

    public static UnusableDeviceException notSetUp(String port, String why) {
        return broken(port + " cannot be set up: " + why);
    }

    public static UnusableDeviceException broken(String why) {
        return new UnusableDeviceException(why, false);
    }
}
