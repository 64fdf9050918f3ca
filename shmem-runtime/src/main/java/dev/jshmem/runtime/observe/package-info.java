/**
 * Attaches the tools, and implements for them the observers that the packages below declare. Without a tool, a PE only
 * asks {@code Tools} for its observers, and gets ones that do nothing.
 *
 * <p>A listener is called on the thread that makes the call, so from several at once.
 */
package dev.jshmem.runtime.observe;
