package danger

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

const (
	erasesDisk        = "erases a disk"
	changesPartitions = "changes a disk's partitions"
	deletesDiskVolume = "deletes a volume or a snapshot"
)

var disks = []sign{
	{harm: erasesDisk, programs: "dd dcfldd", when: copiesToDisk},
	{harm: erasesDisk, programs: "cp", when: endsInDisk},
	{harm: erasesDisk, programs: "tee shred", when: namesDisk},
	{harm: erasesDisk, programs: "mkfs mkfs.* mke2fs mkswap mkntfs mkdosfs newfs* blkdiscard format-volume clear-disk", words: "*"},
	{harm: erasesDisk, programs: "wipefs", with: "-a|-o|--all|--offset", unless: "-n|--no-act"},
	{harm: erasesDisk, programs: "diskutil", words: "erase*|zerodisk|randomdisk|secureerase|reformat|partitiondisk"},
	{harm: erasesDisk, programs: "cryptsetup", words: "luksformat|erase|lukserase|lukskillslot"},
	{harm: erasesDisk, programs: "nvme", words: "format|sanitize"},
	{harm: erasesDisk, programs: "hdparm", with: "--security-erase*"},
	{harm: erasesDisk, programs: "badblocks", with: "-w"},
	{harm: erasesDisk, programs: "mdadm", with: "--zero-superblock|--create|-C"},

	{harm: changesPartitions, programs: "fdisk sfdisk cfdisk gdisk", words: "*", unless: "-l|-d|-J|--list|--dump|--json"},
	{harm: changesPartitions, programs: "sgdisk", with: "-Z|-z|-o|-d|-n|--zap*|--clear|--delete|--new"},
	{harm: changesPartitions, programs: "parted", words: "** mklabel|mktable|mkpart|rm|resizepart"},

	{harm: deletesDiskVolume, programs: "zfs zpool", words: "destroy|rollback|labelclear", unless: "-n"},
	{harm: deletesDiskVolume, programs: "lvremove vgremove pvremove lvreduce", unless: "-t|--test"},
	{harm: deletesDiskVolume, programs: "btrfs diskutil", words: "sub*|apfs delete*|erase*"},
}

// isDisk names the disks, because /dev also holds null, the terminals and shared memory.
func isDisk(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && matches("sd*|hd*|vd*|xvd*|nvme*|mmcblk*|disk*|rdisk*|md*|dm-*|loop*|mapper/*|vg*|zvol/*|…*", name)
}

func namesDisk(c shell.Command) bool { return slices.ContainsFunc(c.Args, isDisk) }

func endsInDisk(c shell.Command) bool { return len(c.Args) > 1 && isDisk(c.Args[len(c.Args)-1]) }

func copiesToDisk(c shell.Command) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		path, ok := strings.CutPrefix(arg, "of=")
		return ok && isDisk(path)
	})
}
