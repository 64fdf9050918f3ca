package dev.jshmem.btl.tcp.socket;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;

/** An IPv4 or IPv6 address, with the length of its network's prefix. */
@SuppressWarnings("ArrayRecordComponent") // bytes, since InetAddress loads a native library
public record Subnet(byte[] address, int prefixBits) {
    static final int IPV4_BYTES = 4;

    public boolean isIpv4() {
        return address.length == IPV4_BYTES;
    }

    public boolean hasAddressOf(Subnet other) {
        return Arrays.equals(address, other.address);
    }

    public boolean contains(Subnet other) {
        int bit = Arrays.mismatch(address, other.address) * Byte.SIZE;
        if (address.length != other.address.length || bit < 0) {
            return bit < 0;
        }
        int difference = (address[bit / Byte.SIZE] ^ other.address[bit / Byte.SIZE]) & 0xff;
        return bit + Integer.numberOfLeadingZeros(difference) - (Integer.SIZE - Byte.SIZE) >= prefixBits;
    }

    /** The address alone. */
    @Override
    public String toString() {
        try {
            return InetAddress.getByAddress(address).getHostAddress();
        } catch (UnknownHostException wrongLength) {
            throw new IllegalStateException(wrongLength);
        }
    }
}
