/**
 * Contexts, and the {@code Access} that takes a checked operation from an array to the SPML's channel.
 *
 * <p>Any thread may use a context. The monitors of {@code TeamContexts} and {@code ContextIds} guard only the making and
 * ending of contexts, and are never held while waiting.
 */
package dev.jshmem.runtime.access;
