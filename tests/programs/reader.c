// SPDX-License-Identifier: GPL-2.0
/*
 * usage: reader PROCESSES MILLISECONDS PAUSE_MS netlink DEVICE_INDEX
 *        reader PROCESSES MILLISECONDS PAUSE_MS files FILE...
 *
 * As nobody, read port 1's counters over netlink, or all of the files, again and
 * again. Prints how many rounds all processes made, and the nanoseconds spent in
 * them, pauses aside.
 */

#include <err.h>
#include <fcntl.h>
#include <libmnl/libmnl.h>
#include <rdma/rdma_netlink.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct totals {
	atomic_llong rounds;
	atomic_llong ns;
};

static char buffer[16384];

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void read_netlink(char **words)
{
	static struct mnl_socket *socket;
	struct nlmsghdr *message = mnl_nlmsg_put_header(buffer);

	socket = socket ?: mnl_socket_open(NETLINK_RDMA);
	message->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_STAT_GET);
	message->nlmsg_flags = NLM_F_REQUEST;
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_DEV_INDEX, atoi(words[0]));
	mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_PORT_INDEX, 1);

	if (!socket || mnl_socket_sendto(socket, message, message->nlmsg_len) < 0 ||
	    mnl_socket_recvfrom(socket, buffer, sizeof(buffer)) < 0)
		err(1, "netlink");
	if (message->nlmsg_type == NLMSG_ERROR)
		errx(1, "netlink: %s", strerror(-*(int *)mnl_nlmsg_get_payload(message)));
}

static void read_files(char **paths)
{
	for (; *paths; paths++) {
		int fd = open(*paths, O_RDONLY);

		if (fd < 0 || read(fd, buffer, sizeof(buffer)) < 0)
			err(1, "%s", *paths);
		close(fd);
	}
}

static void loop(char **argv, long long end, struct totals *totals)
{
	void (*read_once)(char **words) = strcmp(argv[4], "netlink") ? read_files : read_netlink;
	int pause_us = atoi(argv[3]) * 1000;
	long long began;

	if (setgid(65534) || setuid(65534))
		err(1, "becoming nobody");

	/* The first round pays for page faults and cold caches. */
	read_once(argv + 5);
	do {
		if (pause_us)
			usleep(pause_us);
		began = now();
		read_once(argv + 5);
		totals->ns += now() - began;
		totals->rounds++;
	} while (began < end);
}

int main(int argc, char **argv)
{
	struct totals *totals = mmap(NULL, sizeof(*totals), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	long long began = now();
	int i, status;

	if (argc < 6 || totals == MAP_FAILED)
		errx(2, "usage: reader PROCESSES MS PAUSE_MS netlink INDEX | files FILE...");

	for (i = 0; i < atoi(argv[1]); i++)
		if (!fork()) {
			loop(argv, began + atoi(argv[2]) * 1000000LL, totals);
			return 0;
		}
	while (wait(&status) > 0)
		if (status)
			return 1;

	printf("rounds=%lld ns=%lld elapsed_ns=%lld\n", totals->rounds, totals->ns, now() - began);
	return 0;
}
