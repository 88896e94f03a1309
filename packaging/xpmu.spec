# SPDX-License-Identifier: GPL-2.0
# For RHEL and SLES alike: it uses no macro of either's own.

Name:           xpmu
Version:        1.0.1
Release:        1%{?dist}
Summary:        Named, checked perf events for IBM POWER and classic x86
License:        GPL-2.0-only
Source0:        xpmu-%{version}.tar.gz
BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(smartcols) >= 2.37

%description
A kernel module that gives perf the CPU's events by name, and its tool pmuctl.

%package dkms
Summary:        Named, checked perf events for IBM POWER and classic x86 (module)
BuildArch:      noarch
Requires:       dkms gcc make
Requires(preun): dkms
Requires:       (kernel-default-devel if kernel-default else kernel-devel)
Recommends:     pmuctl

%description dkms
The xpmu kernel module registers a perf PMU that publishes the CPU's events by
name, and checks each group against the CPU's rules before the kernel's own
driver counts it.

This package has the source, which DKMS builds for each kernel whose headers
are installed. It does not load the module, now or at boot.

%package -n pmuctl
Summary:        Find, check and count the events of IBM POWER and classic x86 CPUs

%description -n pmuctl
pmuctl lists a CPU's performance events, says why a group of them cannot be
counted together, and splits a long list into the fewest groups. Most of its
commands work without the xpmu kernel module.

%prep
%setup -q

%build
make %{?_smp_mflags} pmuctl CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"

%install
make install DESTDIR=%{buildroot} PREFIX=%{_prefix}

%preun dkms
dkms remove -m xpmu -v %{version} --all || :

# In an upgrade this runs after the old package's preun, so a new release of the
# same version is built afresh too. A kernel that DKMS skips is no failure.
%posttrans dkms
dkms add -m xpmu -v %{version}
for headers in /lib/modules/*/build; do
	[ -e "$headers/include" ] || continue
	dkms install -m xpmu -v %{version} -k "$(basename "${headers%%/build}")" || :
done

%files dkms
%license COPYING
%doc docs/install.md
/usr/src/xpmu-%{version}

%files -n pmuctl
%license COPYING
%{_bindir}/pmuctl
%{_mandir}/man1/pmuctl.1*
%{_datadir}/bash-completion

%changelog
* Sat Jan 02 2027 Xpmu maintainers <maintainers@users.noreply.xpmu.example> - 1.0.1-1
- See CHANGELOG.md.
