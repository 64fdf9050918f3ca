/**
 * Sends messages, packed into packets that each go as one SEND, and defines the packet's format.
 *
 * <p>{@code VerbsConnections.lock} guards everything here. A thread holds it from a claim to its commit.
 */
package dev.jshmem.btl.verbs.message;
