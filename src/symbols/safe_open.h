/* Opens files whose names and contents a target controls. */
#pragma once

/*
 * A descriptor that only names `path` as seen from the directory `root` (NULL for our own root), or -1 with
 * errno set. No symbolic link or ".." leads out of `root`, and no device or FIFO is opened.
 */
int safe_locate(const char *root, const char *path);
/* Opens for reading what such a descriptor names, if that is a regular file with contents. */
int safe_reopen(int located_fd);
/* Both of the above. */
int safe_open(const char *root, const char *path);
