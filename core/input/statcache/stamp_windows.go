package statcache

import (
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

const nonBlocking = 0

// basicInfo is FILE_BASIC_INFO. Its time of change serves as ctime: tools that put the time of writing back move it on.
type basicInfo struct {
	created, accessed, written, changed windows.Filetime
	_                                   uint64 // attributes, and padding
}

// stampOf asks through a handle, because the times in a folder's listing can lag behind a write.
func stampOf(path string) stamp {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return stamp{}
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const foldersToo = windows.FILE_FLAG_BACKUP_SEMANTICS
	handle, err := windows.CreateFile(
		name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, foldersToo, 0,
	)
	if err != nil {
		return stamp{}
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var file windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(handle, &file) != nil {
		return stamp{size: -1} // it is there, and never settles
	}
	return stamp{
		size:  int64(file.FileSizeHigh)<<32 | int64(file.FileSizeLow),
		inode: int64(file.FileIndexHigh)<<32 | int64(file.FileIndexLow),
		mtime: file.LastWriteTime.Nanoseconds(),
		ctime: timeOfChange(handle),
	}
}

// timeOfChange is zero on a file system that keeps none, where every check hashes.
func timeOfChange(handle windows.Handle) int64 {
	var info basicInfo
	buffer, size := (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info))
	err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, buffer, size)
	if err != nil || info.changed == (windows.Filetime{}) {
		return 0
	}
	return info.changed.Nanoseconds()
}

type stamper struct{ root string }

func openStamper(root string) stamper { return stamper{root} }

func (stamper) close() {}

func (s stamper) of(path string) stamp {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.root, path)
	}
	return stampOf(path)
}
