// A CycloneDDS peer in the robot's role, on loopback with multicast off. Usage: dds_peer DOMAIN
// Each record on stdin is one byte with the topic index, then a C struct, which it publishes. Received commands go to stdout.
#include <stdio.h>
#include <stdlib.h>

#include "dds/dds.h"
#include "unitree_hg.h"

static const char CONFIG[] =
    "<General><Interfaces><NetworkInterface name='lo'/></Interfaces><AllowMulticast>false</AllowMulticast></General>"
    "<Discovery><ParticipantIndex>auto</ParticipantIndex><Peers><Peer address='127.0.0.1'/></Peers></Discovery>";

static dds_entity_t check_result(dds_entity_t result) {
  if (result < 0) {
    fprintf(stderr, "dds_peer: %s\n", dds_strretcode(result));
    exit(1);
  }
  return result;
}

static void forward_command(dds_entity_t reader, void *unused) {
  unitree_hg_msg_dds__LowCmd_ command = {0};
  void *samples[] = {&command};
  dds_sample_info_t info;
  if (dds_take(reader, samples, &info, 1, 1) == 1 && info.valid_data) {
    fwrite(&command, sizeof command, 1, stdout);
    fflush(stdout);
  }
}

int main(int argc, char **argv) {
  const char *names[] = {"rt/lowcmd", "rt/lowstate", "rt/lf/bmsstate"};
  const dds_topic_descriptor_t *types[] = {
      &unitree_hg_msg_dds__LowCmd__desc, &unitree_hg_msg_dds__LowState__desc, &unitree_hg_msg_dds__BmsState__desc};
  dds_entity_t domain = check_result(dds_create_domain(atoi(argv[1]), CONFIG));
  dds_entity_t participant = check_result(dds_create_participant(atoi(argv[1]), NULL, NULL));
  dds_entity_t topics[3], writers[3];
  for (int index = 0; index < 3; index++) {
    topics[index] = check_result(dds_create_topic(participant, types[index], names[index], NULL, NULL));
    writers[index] = check_result(dds_create_writer(participant, topics[index], NULL, NULL));
  }
  dds_qos_t *qos = dds_create_qos();
  dds_qset_ignorelocal(qos, DDS_IGNORELOCAL_PARTICIPANT);
  dds_listener_t *listener = dds_create_listener(NULL);
  dds_lset_data_available(listener, forward_command);
  check_result(dds_create_reader(participant, topics[0], qos, listener));

  unitree_hg_msg_dds__LowState_ largest_sample;
  for (int index; (index = getchar()) != EOF && fread(&largest_sample, types[index]->m_size, 1, stdin);)
    check_result(dds_write(writers[index], &largest_sample));
  check_result(dds_delete(domain));
  return 0;
}
