/** What a PE has recorded, as it travels to the writer of the profile. Start at {@link dev.jshmem.tools.profile.data.PeProfile}. */
package dev.jshmem.tools.profile.data;
