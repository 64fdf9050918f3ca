/**
 * Values as bytes. {@link dev.jshmem.runtime.codec.RuntimeCodec} is the way in, and any thread may use one. An
 * {@link dev.jshmem.runtime.codec.Encoder} or a {@link dev.jshmem.runtime.codec.Decoder} serves one thread at a time.
 *
 * <p>The bytes never outlive a job, so the format has no version. Numbers are little-endian. A length takes seven bits
 * a byte, lowest first. A component or element that may be null follows a byte that is 0 for null and otherwise 1.
 * Every value takes at least one byte, which is what lets a decoder refuse a length that its input cannot back.
 */
package dev.jshmem.runtime.codec;
