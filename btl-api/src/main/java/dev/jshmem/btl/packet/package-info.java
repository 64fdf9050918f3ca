/**
 * Messages for an adapter that sends whole buffers: packs them into packets, and defines a packet's format.
 *
 * <p>The transport's lock guards all that is sent. A thread holds it from a claim to its commit.
 */
package dev.jshmem.btl.packet;
